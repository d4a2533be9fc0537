// Gives the teaching kernels what CUDA would, and compiles them for the CPU.
#include <algorithm>
#include <bit>
#include <cmath>

#include "gpu/backends/sim/threads.hpp"
#include "taught_headers.inc"

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's.
#define __global__
#define __device__
#define __shared__ thread_local

namespace gridlens::sim {

thread_local Rgba shared[kH100.shared_per_block / sizeof(Rgba)];

namespace {

using std::min;

float __fmul_rn(float a, float b) { return a * b; }

void __syncthreads() {
  if (traced == nullptr) Fiber::pause();
}
// NOLINTEND(bugprone-reserved-identifier)

template <class T>
void note(i64 address, Direction direction, Space space, int line) {
  *traced = {{line, direction, space, sizeof(T)}, address};
  Fiber::pause();
}

template <class T>
T load(const T* array, int index, Space space, int line) {
  if (traced == nullptr) return array[index];
  note<T>(index * i64{sizeof(T)}, Direction::kRead, space, line);
  return {};
}

template <class T>
void store(T* array, int index, T value, Space space, int line) {
  if (traced == nullptr) {
    array[index] = value;
  } else {
    note<T>(index * i64{sizeof(T)}, Direction::kWrite, space, line);
  }
}

/// A thread that sits out a load says so, which keeps it in step with its warp's loop.
template <class T>
void skip(const T* /*array*/, Space space, int line) {
  if (traced != nullptr) note<T>(Access::kAbsent, Direction::kRead, space, line);
}

}  // namespace

#include "gpu/filters/common/teaching_support.cuh"

// NOLINTNEXTLINE(misc-use-internal-linkage): a kernel's `extern` array must be the `shared` above.
struct Kernels {
  Index threadIdx, blockIdx, blockDim;
#include "teaching_kernels.inc"
};

namespace {

#include "gpu/filters/common/teaching_dispatch.cuh"

struct Binder {
  PassMemory memory;
  Size block;
  ThreadFunction* bound;

  template <auto Function, class... Arguments>
  void run(Arguments... arguments) const {
    *bound = [size = Index{block.width, block.height}, arguments...](const Thread& thread) {
      (Kernels{thread.thread, thread.block, size}.*Function)(arguments...);
    };
  }
};

}  // namespace

ThreadFunction bind_kernel(const Pass& pass, const PassMemory& memory) {
  ThreadFunction bound;
  dispatch(pass, Binder{memory, pass.launch.block, &bound});
  return bound;
}

}  // namespace gridlens::sim
