// Sums over the lanes of a warp.
#pragma once

#include "gpu/filters/common/quads.cuh"

namespace gridlens {

/// For one-dimensional blocks.
__device__ inline int lane_index() { return threadIdx.x % kWarpSize; }
/// The shuffle tells the compiler that all lanes agree on it.
__device__ inline int warp_index() { return __shfl_sync(kAllLanes, threadIdx.x / kWarpSize, 0); }

__device__ inline u32 warp_total(u32 value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(kAllLanes, value);
#else
#pragma unroll
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(kAllLanes, value, distance);
  }
  return value;
#endif
}

/// The total of the lanes below this one.
__device__ inline u32 total_before(u32 value) {
  u32 total = value;
#pragma unroll
  for (int distance = 1; distance < kWarpSize; distance *= 2) {
    // The shuffle itself says whether there is such a lane.
    asm volatile(
        "{ .reg .u32 below; .reg .pred exists;"
        "  shfl.sync.up.b32 below|exists, %0, %1, 0, -1;"
        "  @exists add.u32 %0, %0, below; }"
        : "+r"(total)
        : "r"(distance));
  }
  return total - value;
}

}  // namespace gridlens
