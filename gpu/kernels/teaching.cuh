// What the teaching kernels share: the plain way to round, and to average pixels.
#pragma once

#include "gpu/core/arithmetic.hpp"

namespace gridlens {

__device__ inline u8 round_to_byte(float value, Rounding rounding) {
  value = fminf(fmaxf(value, 0.F), 255.F);
  if (rounding == Rounding::kNearest) return static_cast<u8>(rintf(value));
  return static_cast<u8>(rounding == Rounding::kUp ? ceilf(value) : floorf(value));
}

__device__ inline u8 divide_to_byte(u64 sum, u32 count, Rounding rounding) {
  const u64 quotient = sum / count;
  const u64 remainder = sum % count;
  bool up = rounding == Rounding::kUp && remainder > 0;
  if (rounding == Rounding::kNearest) up = (2 * remainder) + (quotient % 2) > count;
  return static_cast<u8>(up ? quotient + 1 : quotient);
}

/// A mean in which each pixel's colour counts in proportion to its alpha.
struct Mean {
  u64 r = 0, g = 0, b = 0;
  u32 a = 0, count = 0;

  __device__ void add(Rgba pixel) {
    const u32 weight = pixel.a;
    r += u64{pixel.r} * weight;
    g += u64{pixel.g} * weight;
    b += u64{pixel.b} * weight;
    a += weight;
    ++count;
  }

  [[nodiscard]] __device__ Rgba result(Rounding rounding) const {
    if (a == 0) return {0, 0, 0, 0};
    return {divide_to_byte(r, a, rounding), divide_to_byte(g, a, rounding),
            divide_to_byte(b, a, rounding), divide_to_byte(a, count, rounding)};
  }
};

/// Reads a pixel as one word rather than as four bytes.
__device__ inline Rgba read(View<const Rgba> image, int x, int y) {
  const uchar4 pixel = reinterpret_cast<const uchar4&>(image(x, y));
  return {pixel.x, pixel.y, pixel.z, pixel.w};
}

}  // namespace gridlens
