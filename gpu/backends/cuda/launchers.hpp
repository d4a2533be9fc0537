// From a pass of the plan to a kernel launch. Each takes its shape from the pass and nowhere else.
#pragma once

#include <cuda_runtime_api.h>

#include "gpu/core/pass.hpp"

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

/// The words that a band-sums pass writes: a row for each band.
Size band_table_size(const Pass& band_sums);

/// Any pass, in one launch.
void launch_whole(const Pass& pass, const PassMemory& memory, cudaStream_t stream);

void launch_teaching(const Pass& pass, const PassMemory& memory, cudaStream_t stream);
void launch_slice(const Pass& pass, const PassMemory& memory, const Slice& slice,
                  cudaStream_t stream);

/// Lets a kernel have more than 48 KiB. Where this fails, so does a launch that needs it.
bool allow_all_shared_memory(const void* function);

/// Point, transpose and pool passes.
void launch_tuned(const Pass& pass, const PassMemory& memory, cudaStream_t stream);

/// Those that Pass::general names.
void launch_general(const Pass& pass, const PassMemory& memory, cudaStream_t stream);

/// Band-sums and blur passes.
void launch_tuned_blur(const Pass& pass, const PassMemory& memory, cudaStream_t stream);

/// Lets the blur use all of a block's shared memory. It fails if this build has no code that the
/// GPU can run.
cudaError_t prepare_tuned_blur(const GpuModel& gpu);

/// Adds an RGBA8 surface's pixels to a Histogram on the device.
void launch_histogram(cudaSurfaceObject_t surface, Size size, u32* counts, cudaStream_t stream);

/// Launches a kernel that stops with an error, after which the process's CUDA state is unusable.
void launch_fault(cudaStream_t stream);

}  // namespace gridlens
