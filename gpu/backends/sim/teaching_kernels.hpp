// The teaching kernels, for the host's compiler.
#pragma once

#include <bit>

#include "gpu/backends/sim/cuda/device.hpp"
#include "taught_headers.inc"

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's.
#define __global__ extern "C" __attribute__((visibility("hidden")))
#define __device__
#define __constant__ inline
#define __shared__ __thread
// NOLINTEND(bugprone-reserved-identifier)

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-conversion"  // As CUDA is taught: int x = threadIdx.x.
#pragma GCC diagnostic ignored "-Wconversion"
namespace gridlens::sim {

#include "gpu/filters/common/teaching_support.cuh"
// It needs the above.
#include "gpu/filters/common/teaching_arguments.cuh"

namespace Kernels {
// The kernels' `extern __shared__` arrays.
extern "C" __thread uchar4 tile[] GRIDLENS_DYNAMIC_SHARED;
extern "C" __thread unsigned bins[] GRIDLENS_DYNAMIC_SHARED;
extern "C" __thread ushort2 partial[] GRIDLENS_DYNAMIC_SHARED;
#include "teaching_kernels.inc"
}  // namespace Kernels

}  // namespace gridlens::sim
#pragma GCC diagnostic pop
