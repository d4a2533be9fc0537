// From a pass of the plan to a kernel launch. Each takes its shape from the pass and nowhere else.
#pragma once

#include <cuda_runtime_api.h>

#include "gpu/core/gpus.hpp"
#include "gpu/core/pass.hpp"
#include "gpu/filters/common/cuda_call.hpp"

namespace gridlens {

/// A block's record as the GPU writes it, with times from its own clock.
struct BlockStamp {
  u64 start, end;
  u32 sm;
};

/// A part of a teaching kernel's grid.
struct Slice {
  Index first;
  Size blocks;
  BlockStamp* stamps = nullptr;  ///< Where set, one for each block of the whole grid.
};

inline dim3 to_dim3(Size size) {
  return {static_cast<unsigned>(size.width), static_cast<unsigned>(size.height)};
}

/// Any pass's kernel, for its whole grid.
CudaCall call_of(const Pass& pass, const PassMemory& memory);
CudaCall teaching_call(const Pass& pass, const PassMemory& memory);
CudaCall slice_call(const Pass& pass, const PassMemory& memory, const Slice& slice);

/// Lets the kernel have as much shared memory as the launch asks for.
void allow_shared_memory(const CudaCall& call, const Launch& shape);

/// Makes the call's copy, and launches so many blocks of the shape's.
void launch_blocks(CudaCall call, Size blocks, const Launch& shape, cudaStream_t stream);

/// It fails if this build has no code that the GPU can run.
cudaError_t probe_kernels();

/// Adds an RGBA8 surface's pixels to a Histogram on the device.
void launch_histogram(cudaSurfaceObject_t surface, Size size, u32* counts, cudaStream_t stream);

/// Writes a part of an RGBA8 surface, halved `level` times.
void launch_shrink(cudaSurfaceObject_t surface, Size size, int level, const Region& part, void* out,
                   cudaStream_t stream);

/// Launches a kernel that stops with an error, after which the process's CUDA state is unusable.
void launch_fault(cudaStream_t stream);

}  // namespace gridlens
