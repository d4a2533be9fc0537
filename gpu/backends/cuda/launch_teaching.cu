// The teaching kernels just as they are written.
#include "gpu/backends/cuda/teaching_memory.cuh"

namespace gridlens {
namespace {

#include "gpu/kernels/teaching.cuh"

namespace Kernels {
#include "gpu/kernels/all.cuh"
}  // namespace Kernels

#include "gpu/kernels/dispatch.cuh"

struct Launcher {
  Launch shape;
  cudaStream_t stream;

  template <auto Function, class... Arguments>
  void run(Arguments... arguments) const {
    launch_blocks<Function>(shape.grid, shape, stream, arguments...);
  }
};

__global__ void fault() { __trap(); }

}  // namespace

void launch_teaching(const Pass& pass, const PassMemory& memory, cudaStream_t stream) {
  dispatch(pass, memory, Launcher{pass.launch, stream});
}

void launch_fault(cudaStream_t stream) { fault<<<1, 1, 0, stream>>>(); }

}  // namespace gridlens
