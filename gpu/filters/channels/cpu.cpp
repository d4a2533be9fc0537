#include "gpu/filters/common/cpu_kernel.hpp"

namespace gridlens {

CpuKernel filters::channels::cpu_kernel(const Pass& pass) { return common::cpu_kernel(pass); }

}  // namespace gridlens
