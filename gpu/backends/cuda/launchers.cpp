#include "gpu/backends/cuda/launchers.hpp"

#include <set>

#include "gpu/backends/cuda/handles.hpp"

namespace gridlens {

CudaCall call_of(const Pass& pass, const PassMemory& memory) {
  if (pass.teaching()) return teaching_call(pass, memory);
#define GRIDLENS_FILTER(name) \
  if (pass.kernels == &filters::name::filter()) return filters::name::cuda_kernel(pass, memory);
#include "tuned_filters.inc"
#undef GRIDLENS_FILTER
  return filters::common::cuda_kernel(pass, memory);
}

void allow_shared_memory(const CudaCall& call, const Launch& shape) {
  constexpr int kAllowedAnyway = 48 << 10;
  thread_local std::set<const void*> allowed;
  if (shape.shared_bytes <= kAllowedAnyway || !allowed.insert(call.function()).second) return;
  int most = 0;
  cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
  // Where this fails, so does the launch.
  cudaFuncSetAttribute(call.function(), cudaFuncAttributeMaxDynamicSharedMemorySize, most);
}

void launch_blocks(CudaCall call, Size blocks, const Launch& shape, cudaStream_t stream) {
  allow_shared_memory(call, shape);
  check(cudaLaunchKernel(call.function(), to_dim3(blocks), to_dim3(shape.block),
                         call.addresses().data(), static_cast<std::size_t>(shape.shared_bytes),
                         stream),
        "launching a kernel");
}

}  // namespace gridlens
