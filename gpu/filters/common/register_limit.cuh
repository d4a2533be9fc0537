// GRIDLENS_REGISTER_LIMIT(n) stands before a kernel's name, and holds its threads to n registers.
#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>

#include "gpu/core/gpus.hpp"

#if CUDART_VERSION >= 12040
#define GRIDLENS_REGISTER_LIMIT(count) __maxnreg__(count)
#else
// Before CUDA 12.4 the limit can only be implied, by the threads that have to fit an SM. Each of
// its four partitions holds whole warps.
#define GRIDLENS_REGISTER_LIMIT(count)                                                 \
  __launch_bounds__(std::min(kMaxBlockThreads, kRegistersPerSm / (count) / 128 * 128), \
                    std::max(kRegistersPerSm / (count) / kMaxBlockThreads, 1))
#endif

namespace gridlens {

/// Of the compute capability that is being compiled for.
#ifdef __CUDA_ARCH__
constexpr int kCompiledMajor = __CUDA_ARCH__ / 100;
#else
constexpr int kCompiledMajor = 0;
#endif

}  // namespace gridlens
