// The teaching kernels inside a wrapper, which runs a part of the grid and can record each block.
#include <bit>
#include <stdexcept>

#include "gpu/backends/cuda/launchers.hpp"
#include "gpu/filters/common/register_limit.cuh"
#include "taught_headers.inc"

namespace gridlens {
namespace {

#include "gpu/filters/common/teaching_support.cuh"
// It needs the above.
#include "gpu/filters/common/teaching_arguments.cuh"

// Here each kernel is a member function, whose blockIdx and gridDim.x are the whole grid's.
#pragma push_macro("__global__")
#undef __global__
#define __global__ __device__ __forceinline__  // NOLINT(bugprone-reserved-identifier)
struct Kernels {
  uint2 blockIdx;
  uint1 gridDim;
#include "teaching_kernels.inc"
};
#pragma pop_macro("__global__")

#include "gpu/filters/common/teaching_dispatch.cuh"

__device__ u64 nanoseconds() {
  u64 time = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time)::"memory");
  return time;
}

__device__ u32 sm_number() {
  u32 number = 0;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(number));
  return number;
}

__device__ BlockStamp* stamp_for(const Slice& slice, int grid_width) {
  if (slice.stamps == nullptr || threadIdx.x + threadIdx.y > 0) return nullptr;
  return slice.stamps + (slice.first.y + blockIdx.y) * grid_width + slice.first.x + blockIdx.x;
}

// The most that leave room for all of an SM's threads, so that the wrapper costs no occupancy.
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ / 100 == 10
constexpr int kRegisters = 32;
#else
constexpr int kRegisters = 40;
#endif

template <auto Function, class... Arguments>
__global__ void GRIDLENS_REGISTER_LIMIT(kRegisters)
    wrapped(Slice slice, int grid_width, Arguments... arguments) {
  if (BlockStamp* const stamp = stamp_for(slice, grid_width)) {
    stamp->start = nanoseconds();
    stamp->sm = sm_number();
  }
  Kernels kernels{{slice.first.x + blockIdx.x, slice.first.y + blockIdx.y},
                  {static_cast<unsigned>(grid_width)}};
  (kernels.*Function)(arguments...);
  if (slice.stamps != nullptr) __syncthreads();
  if (BlockStamp* const stamp = stamp_for(slice, grid_width)) stamp->end = nanoseconds();
}

struct Launcher {
  PassMemory memory;
  Slice slice;
  int grid_width;
  std::optional<CudaCall>* call;

  template <auto Function, class... Arguments>
  void run(Arguments... arguments) const {
    call->emplace(wrapped<Function, Arguments...>, slice, grid_width, arguments...);
  }
};

}  // namespace

CudaCall slice_call(const Pass& pass, const PassMemory& memory, const Slice& slice) {
  std::optional<CudaCall> call;
  const HostCopy copy = dispatch(pass, Launcher{memory, slice, pass.launch.grid.width, &call});
  if (!call) throw std::logic_error("a teaching pass has no kernel");
  // The slices add to the same sums. Between two, another stream may use constant memory.
  if (slice.first == Index{} || copy.constant) call->copy = copy;
  return *call;
}

}  // namespace gridlens
