// Between the bytes of a pixel and floats from 0 to 255, without the slow conversion instructions.
#pragma once

#include "gpu/core/pixels/colour.hpp"
#include "gpu/filters/common/quads.cuh"

namespace gridlens {

/// A channel, plus kIntegerShift.
__device__ inline float shifted_code_of(u32 pixel, int channel) {
  return __uint_as_float(__byte_perm(pixel, kIntegerShiftBits, 0x7440 + channel));
}

__device__ inline float code_of(u32 pixel, int channel) {
  return shifted_code_of(pixel, channel) - kIntegerShift;
}

__device__ inline Colour codes_of(u32 pixel) {
  return {code_of(pixel, 0), code_of(pixel, 1), code_of(pixel, 2), code_of(pixel, 3)};
}

/// A pixel of the lowest bytes of three words, and another pixel's alpha.
__device__ inline u32 pixel_of(u32 red, u32 green, u32 blue, u32 alpha_from) {
  return __byte_perm(__byte_perm(red, green, 0x40), __byte_perm(blue, alpha_from, 0x70), 0x5410);
}

/// Two numbers, clamped to bytes, under the lower half of a word.
__device__ inline u32 packed_bytes(int high, int low, u32 word) {
  asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %0;" : "+r"(word) : "r"(high), "r"(low));
  return word;
}

/// The nearest codes. A float times 2^−149 is a denormal, whose bits are the nearest whole number;
/// any other float's bits are too large or negative, and the packing clamps them.
__device__ inline u32 nearest_pixel(Colour c, u32 alpha) {
  const auto whole = [&](int channel) { return __float_as_int(c[channel] * 0x1p-149F); };
  return packed_bytes(whole(1), whole(0), packed_bytes(static_cast<int>(alpha), whole(2), 0));
}

__device__ inline u32 nearest_pixel(Colour c) {
  return nearest_pixel(c, __float_as_uint(c[3] * 0x1p-149F));
}

/// Scales a value and rounds it to a code, as whole_codes does.
class CodeRounder {
 public:
  GRIDLENS_SHARED explicit CodeRounder(Rounding rounding = Rounding::kNearest, float scale = 1)
      : scale_(scale) {
    if (rounding == Rounding::kNearest) return;
    bias_ = rounding == Rounding::kUp ? 0.5F : -0.5F;
    scale_ *= 1 - bias_ * 0x1p-19F;
  }

  __device__ u32 operator()(Colour c, u32 alpha_from) const {
    for (int i = 0; i < 3; ++i) c[i] = fmaf(c[i], scale_, bias_);
    return nearest_pixel(c, alpha_from >> 24);
  }

 private:
  float scale_;
  float bias_ = 0;
};

}  // namespace gridlens
