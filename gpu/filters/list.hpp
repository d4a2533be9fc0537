// CMake makes filters.inc from the file `list`: GRIDLENS_FILTER(name) for each of its lines.
#pragma once

#include "gpu/core/pass.hpp"

namespace gridlens {

struct CpuKernel;
class CudaCall;

/// What each folder of the list defines, in filter.cpp, cpu.cpp and tuned.cu. The two kernels are
/// those of a pass that the filter has planned with Kernel::kTuned.
#define GRIDLENS_FILTER(name)                                       \
  namespace filters::name {                                         \
  const Filter& filter();                                           \
  CpuKernel cpu_kernel(const Pass& pass);                           \
  CudaCall cuda_kernel(const Pass& pass, const PassMemory& memory); \
  }
#include "filters.inc"
#undef GRIDLENS_FILTER

/// The kernels of the planner's own passes, and of Planner::add_point_pass.
namespace filters::common {
CpuKernel cpu_kernel(const Pass& pass);
CudaCall cuda_kernel(const Pass& pass, const PassMemory& memory);
}  // namespace filters::common

}  // namespace gridlens
