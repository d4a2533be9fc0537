// The teaching kernels just as they are written.
#include <bit>
#include <stdexcept>

#include "gpu/backends/cuda/launchers.hpp"
#include "taught_headers.inc"

namespace gridlens {
namespace {

#include "gpu/filters/common/teaching_support.cuh"
// It needs the above.
#include "gpu/filters/common/teaching_arguments.cuh"

namespace Kernels {
#include "teaching_kernels.inc"
}  // namespace Kernels

#include "gpu/filters/common/teaching_dispatch.cuh"

struct Launcher {
  PassMemory memory;
  std::optional<CudaCall>* call;

  template <auto Function, class... Arguments>
  void run(Arguments... arguments) const {
    call->emplace(Function, arguments...);
  }
};

__global__ void fault() { __trap(); }

}  // namespace

CudaCall teaching_call(const Pass& pass, const PassMemory& memory) {
  std::optional<CudaCall> call;
  const HostCopy copy = dispatch(pass, Launcher{memory, &call});
  if (!call) throw std::logic_error("a teaching pass has no kernel");
  call->copy = copy;
  return *call;
}

cudaError_t probe_kernels() {
  cudaFuncAttributes attributes{};
  return cudaFuncGetAttributes(&attributes, fault);
}

void launch_fault(cudaStream_t stream) { fault<<<1, 1, 0, stream>>>(); }

}  // namespace gridlens
