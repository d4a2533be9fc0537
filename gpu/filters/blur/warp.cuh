// Sums over the lanes of a warp.
#pragma once

#include "gpu/filters/common/quads.cuh"

namespace gridlens {

/// For one-dimensional blocks.
__device__ inline int lane_index() { return threadIdx.x % kWarpSize; }
/// The shuffle tells the compiler that all lanes agree on it.
__device__ inline int warp_index() { return __shfl_sync(kAllLanes, threadIdx.x / kWarpSize, 0); }

template <class Sum>
__device__ Sum warp_total(Sum value) {
#pragma unroll
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(kAllLanes, value, distance);
  }
  return value;
}

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
__device__ inline u32 warp_total(u32 value) { return __reduce_add_sync(kAllLanes, value); }
#endif

/// The total of the lanes below this one.
template <class Sum>
__device__ Sum total_before(Sum value) {
  Sum total = value;
#pragma unroll
  for (int distance = 1; distance < kWarpSize; distance *= 2) {
    if constexpr (sizeof(Sum) == 4) {  // The shuffle itself says whether there is such a lane.
      asm volatile(
          "{ .reg .u32 below; .reg .pred exists;"
          "  shfl.sync.up.b32 below|exists, %0, %1, 0, -1;"
          "  @exists add.u32 %0, %0, below; }"
          : "+r"(total)
          : "r"(distance));
    } else {
      const Sum below = __shfl_up_sync(kAllLanes, total, distance);
      if (lane_index() >= distance) total += below;
    }
  }
  return total - value;
}

}  // namespace gridlens
