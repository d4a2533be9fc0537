// Filters as products of matrices, on the tensor cores. A warp multiplies 16×16 halves (A) by 16×8
// halves (B), and adds that to 16×8 floats. Each lane holds a few of each, by its group g = lane /
// 4 and its place t = lane % 4:
//
//   A  words 0 and 2: row g; words 1 and 3: row g + 8     B  column g
//   sums  0 and 1: row g; 2 and 3: row g + 8; in columns 2t and 2t + 1
//
// A lane has the same four of the sixteen terms in A and in B, and the order of a sum's terms is
// free. So these are taken to be the terms 4t to 4t + 3, which one load brings.
#pragma once

#include <cuda_fp16.h>
#include "gpu/filters/common/codes.cuh"

namespace gridlens {

using Sums = float[4];

__device__ inline int lane_group() { return threadIdx.x / 4; }
__device__ inline int lane_place() { return threadIdx.x % 4; }

/// Turing has only the product of eight terms, and does two.
__device__ inline void multiply_add(Sums& sums, uint4 a, uint2 b) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
#else
  asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%8}, {%0, %1, "
      "%2, %3};"
      "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%6, %7}, {%9}, {%0, %1, "
      "%2, %3};"
      : "+&f"(sums[0]), "+&f"(sums[1]), "+&f"(sums[2]), "+&f"(sums[3])
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
#endif
}

/// Of sixteen outputs, the one to put in a product's row or column `index`, so that each lane ends
/// up with four neighbours.
__device__ inline int output_at(int index) { return index % 8 / 2 * 4 + index / 8 * 2 + index % 2; }

__device__ inline u32 word_of(const __half2& halves) {
  const __half2_raw raw = halves;
  return raw.x | static_cast<u32>(raw.y) << 16;
}
__device__ inline __half2 halves_of(u32 word) {
  __half2_raw raw;
  raw.x = static_cast<u16>(word);
  raw.y = static_cast<u16>(word >> 16);
  return raw;
}
__device__ inline u32 two_halves(float first, float second) {
  return word_of(__floats2half2_rn(first, second));
}

/// For Border::kKeep: puts the original's pixels back where a window of that reach leaves it.
__device__ inline void keep_edge(Quad<u32>& quad, View<const u32> original, int x, int y,
                                 int reach) {
#pragma unroll
  for (int i = 0; i < kQuad; ++i) {
    const bool fits =
        window_fits(x + i, reach, original.width) && window_fits(y, reach, original.height);
    if (!fits && original.contains(x + i, y)) quad[i] = original(x + i, y);
  }
}

/// Weights are scaled by this, so that the smallest keep their bits. Two products then turn the
/// denormals of an opaque picture's planes into codes again.
constexpr float kWeightScale = 0x1p12F;

/// A picture as planes of halves. In their plain form, an opaque picture's are code / 256.
/// Another's are (code − 128)·alpha / 2^15, which errs half as much as code·alpha would, and alpha
/// / 256.
template <bool Opaque>
struct Planes {
  static constexpr int kCount = Opaque ? 3 : 4;
  /// From what `pair` gives to the plain form. A byte in a half's low bits is a denormal, which the
  /// tensor cores take at full speed.
  static constexpr float kToPlain = Opaque ? 0x1p16F : 1;

  /// One plane of two pixels.
  __device__ static u32 pair(u32 first, u32 second, int plane) {
    const u32 two_planes = __byte_perm(first, second, plane < 2 ? 0x5410 : 0x7632);
    const u32 selector = plane % 2 == 0 ? 0x4240 : 0x4341;
    if constexpr (Opaque) {
      return __byte_perm(two_planes, 0, selector);
    } else {
      // Under these high bits, a byte is 1024 more than itself.
      constexpr u32 kHighBits = 0x64;
      const auto same = [](float value) { return __float2half2_rn(value); };
      const __half2 alpha =
          halves_of(__byte_perm(__byte_perm(first, second, 0x7632), kHighBits, 0x4341));
      if (plane == 3) return word_of(__hfma2(alpha, same(0x1p-8F), same(-4)));
      const __half2 code = halves_of(__byte_perm(two_planes, kHighBits, selector));
      return word_of(
          __hmul2(__hsub2(code, same(1152)), __hfma2(alpha, same(0x1p-15F), same(-0x1p-5F))));
    }
  }

  /// Of planes that `scale` brings to the plain form.
  __device__ static Colour codes(Colour planes, float scale) {
    if constexpr (Opaque) {
      return with_alpha_of(planes * (256 * scale), all(255));
    } else {
      const float gain = __fdividef(128, planes[3]);
      const auto code = [&](int c) { return planes[3] != 0 ? fmaf(planes[c], gain, 128) : 0; };
      return {code(0), code(1), code(2), planes[3] * (256 * scale)};
    }
  }

  /// To the nearest.
  __device__ static u32 pixel(Colour planes, float scale) {
    return Opaque ? nearest_pixel(codes(planes, scale), 255) : nearest_pixel(codes(planes, scale));
  }
};

}  // namespace gridlens
