#include "gpu/backends/cuda/launchers.hpp"

#include <mutex>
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
  constexpr const char* kDoing = "launching a kernel";
  allow_shared_memory(call, shape);
  const auto launch = [&] {
    check(cudaLaunchKernel(call.function(), to_dim3(blocks), to_dim3(shape.block),
                           call.addresses().data(), static_cast<std::size_t>(shape.shared_bytes),
                           stream),
          kDoing);
  };
  const HostCopy& copy = call.copy;
  if (!copy.constant) {
    if (copy.bytes() > 0) {
      check(
          cudaMemcpyAsync(copy.to, copy.words.data(), copy.bytes(), cudaMemcpyHostToDevice, stream),
          kDoing);
    }
    launch();
    return;
  }
  // All streams have the same constant memory, so its kernels take turns.
  static std::mutex mutex;
  static CUevent_st* const last_use = make_event().release();
  const std::scoped_lock lock(mutex);
  check(cudaStreamWaitEvent(stream, last_use), kDoing);
  check(cudaMemcpyToSymbolAsync(copy.to, copy.words.data(), copy.bytes(), 0, cudaMemcpyHostToDevice,
                                stream),
        kDoing);
  launch();
  check(cudaEventRecord(last_use, stream), kDoing);
}

}  // namespace gridlens
