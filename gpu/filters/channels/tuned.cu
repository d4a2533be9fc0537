#include "gpu/filters/common/cuda_call.hpp"

namespace gridlens {

CudaCall filters::channels::cuda_kernel(const Pass& pass, const PassMemory& memory) {
  return common::cuda_kernel(pass, memory);
}

}  // namespace gridlens
