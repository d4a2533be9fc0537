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

/// The code nearest to value × scale, in the word's lowest byte; a tie may go either way.
/// Saturating as it multiplies spares a minimum and a maximum.
__device__ inline u32 nearest_code(float value, float scale = 1) {
  return __float_as_uint(fmaf(__saturatef(value * (scale * (1.F / 255))), 255, kIntegerShift));
}

__device__ inline u32 nearest_pixel(Colour c, u32 alpha_from, float scale = 1) {
  return pixel_of(nearest_code(c[0], scale), nearest_code(c[1], scale), nearest_code(c[2], scale),
                  alpha_from);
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

  /// The code is the word's lowest byte.
  __device__ u32 operator()(float value) const {
    return __float_as_uint(fminf(fmaxf(fmaf(value, scale_, bias_), 0.F), 255.F) + kIntegerShift);
  }

  __device__ u32 operator()(Colour c, u32 alpha_from) const {
    return pixel_of((*this)(c[0]), (*this)(c[1]), (*this)(c[2]), alpha_from);
  }

 private:
  float scale_;
  float bias_ = 0;
};

}  // namespace gridlens
