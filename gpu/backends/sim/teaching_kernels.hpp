// The teaching kernels, for the host's compiler.
#pragma once

#include <bit>

#include "gpu/backends/sim/cuda/device.hpp"
#include "taught_headers.inc"

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's.
#define __global__ extern "C" __attribute__((visibility("hidden")))
#define __device__
#define __shared__ __thread
// NOLINTEND(bugprone-reserved-identifier)

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-conversion"  // As CUDA is taught: int x = threadIdx.x.
namespace gridlens::sim {

#include "gpu/filters/common/teaching_support.cuh"
// It needs the above.
#include "gpu/filters/common/teaching_arguments.cuh"

namespace Kernels {
/// What each kernel's `extern __shared__` array is.
extern "C" __thread uchar4 tile[] GRIDLENS_DYNAMIC_SHARED;
#include "teaching_kernels.inc"
}  // namespace Kernels

}  // namespace gridlens::sim
#pragma GCC diagnostic pop
