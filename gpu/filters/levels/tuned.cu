// The least and the greatest colour value, by a parallel reduction.
#include "gpu/filters/common/codes.cuh"
#include "gpu/filters/common/measuring.cuh"
#include "gpu/filters/levels/levels.hpp"

namespace gridlens {
namespace {

/// What lies at PassMemory::statistics. Between runs, all but the range is zero.
struct RangeMemory {
  Statistics range;
  u32 keys[2];  ///< The greatest of the negated values, and of the values.
  u32 blocks_done;
};

/// Words in the order of their floats, so that an integer maximum finds the greatest. None is 0.
__device__ u32 key_of(float value) {
  const u32 bits = __float_as_uint(value);
  return bits >> 31 == 0 ? bits | 1U << 31 : ~bits;
}
__device__ float value_of(u32 key) {
  return __uint_as_float(key >> 31 == 0 ? ~key : key & ~(1U << 31));
}

template <class Pixel>
__global__ void __launch_bounds__(kFloatThreads)
    find_range(View<const Pixel> in, RangeMemory* memory) {
  u32* const block_keys = shared_memory<u32>();
  if (thread_in_block() < 2) block_keys[thread_in_block()] = 0;
  float least = INFINITY;
  float greatest = -INFINITY;
  const auto take = [&](Colour c) {
    least = fminf(fminf(least, c[0]), fminf(c[1], c[2]));
    greatest = fmaxf(fmaxf(greatest, c[0]), fmaxf(c[1], c[2]));
  };
  visit_tile(in, [&](auto pixel) {
    if constexpr (std::is_same_v<Pixel, Rgba>) {
      if ((pixel & kSolid) != 0) take(codes_of(pixel));
    } else if (filters::levels::counts(pixel)) {
      take(pixel);
    }
  });
  for (int distance = 1; distance < kWarpSize; distance *= 2) {
    least = fminf(least, __shfl_xor_sync(kAllLanes, least, distance));
    greatest = fmaxf(greatest, __shfl_xor_sync(kAllLanes, greatest, distance));
  }
  __syncthreads();
  if (threadIdx.x < 2) {
    atomicMax(&block_keys[threadIdx.x], key_of(threadIdx.x == 0 ? -least : greatest));
  }
  __syncthreads();
  if (thread_in_block() < 2) atomicMax(&memory->keys[threadIdx.x], block_keys[threadIdx.x]);
  if (!is_last_block(&memory->blocks_done) || thread_in_block() != 0) return;
  memory->range =
      filters::levels::range_in_codes(-value_of(atomicExch(&memory->keys[0], 0)),
                                      value_of(atomicExch(&memory->keys[1], 0)), kFull<Pixel>);
}

}  // namespace

CudaCall filters::levels::cuda_kernel(const Pass& pass, const PassMemory& memory) {
  return with_pixel_type(pass.in_format, [&]<class Pixel>(Pixel) {
    return CudaCall(find_range<Pixel>, view_as<Pixel>(memory.in, pass.in),
                    static_cast<RangeMemory*>(memory.statistics));
  });
}

}  // namespace gridlens
