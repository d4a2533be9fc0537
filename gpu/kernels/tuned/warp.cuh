// Sums over the lanes of a warp.
#pragma once

#include "gpu/kernels/tuned/pixels.cuh"

namespace gridlens {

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
__device__ Sum total_before(Sum value, int lane) {
  Sum total = value;
#pragma unroll
  for (int distance = 1; distance < kWarpSize; distance *= 2) {
    const Sum below = __shfl_up_sync(kAllLanes, total, distance);
    if (lane >= distance) total += below;
  }
  return total - value;
}

}  // namespace gridlens
