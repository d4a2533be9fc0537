// From a pass of the plan to a kernel launch. Each takes its shape from the pass and nowhere else.
#pragma once

#include <cuda_runtime_api.h>

#include "gpu/core/plan.hpp"

namespace gridlens {

struct PassMemory {
  const void* in = nullptr;
  void* out = nullptr;
  void* bands = nullptr;
  cudaSurfaceObject_t surface = 0;  ///< Where set, a tuned kernel writes it in place of `out`.
};

inline dim3 to_dim3(Size size) {
  return {static_cast<unsigned>(size.width), static_cast<unsigned>(size.height)};
}

/// The words that a band-sums pass writes: a row for each band.
Size band_table_size(const Pass& band_sums);

/// Launches the `blocks` of the grid that begin at block `first`.
void launch_naive(const Pass& pass, const PassMemory& memory, int2 first, Size blocks,
                  cudaStream_t stream);

/// Point, transpose and pool passes.
void launch_tuned(const Pass& pass, const PassMemory& memory, cudaStream_t stream);

/// Band-sums and blur passes.
void launch_tuned_blur(const Pass& pass, const PassMemory& memory, cudaStream_t stream);

/// Lets the blur use all of a block's shared memory. It fails if this build has no code that the
/// GPU can run.
cudaError_t prepare_tuned_blur(const GpuModel& gpu);

/// Launches a kernel that stops with an error, after which the process's CUDA state is unusable.
void launch_fault(cudaStream_t stream);

}  // namespace gridlens
