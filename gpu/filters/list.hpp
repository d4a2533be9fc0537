// CMake makes filters.inc from the file `list`: GRIDLENS_FILTER(name) for each of its lines.
#pragma once

#include "gpu/core/pass.hpp"

namespace gridlens {

struct CpuKernel;
class CudaCall;

/// What a folder of the list defines, in filter.cpp and, if it has kernels of its own, in cpu.cpp
/// and tuned.cu. The two kernels are those of a pass that is planned with Kernel::kTuned.
#define GRIDLENS_FILTER(name)                                       \
  namespace filters::name {                                         \
  const Filter& filter();                                           \
  CpuKernel cpu_kernel(const Pass& pass);                           \
  CudaCall cuda_kernel(const Pass& pass, const PassMemory& memory); \
  }
#include "filters.inc"
#undef GRIDLENS_FILTER

/// The kernels of a pass whose `kernels` is null.
namespace filters::common {
CpuKernel cpu_kernel(const Pass& pass);
CudaCall cuda_kernel(const Pass& pass, const PassMemory& memory);

// Those two turn to these for a Remap and for a Resampling.
CpuKernel remap_cpu_kernel(const Pass& pass);
CudaCall remap_cuda_kernel(const Pass& pass, const PassMemory& memory);
CpuKernel resampling_cpu_kernel(const Pass& pass);
CudaCall resampling_cuda_kernel(const Pass& pass, const PassMemory& memory);
}  // namespace filters::common

}  // namespace gridlens
