// The three ways to store a pixel, for code that is written once for all: Rgba, Halves and Colour.
#pragma once

#ifdef __CUDACC__
#include <cuda_fp16.h>
#endif

#include <limits>
#include <type_traits>

#include "gpu/core/pixels/conversion.hpp"
#include "gpu/core/pixels/pixel_format.hpp"

namespace gridlens {

#ifdef __CUDACC__

struct alignas(8) Halves {
  __half2_raw red_green, blue_alpha;
};

GRIDLENS_SHARED inline Colour widened(Halves pixel) {
  const float2 first = __half22float2(pixel.red_green);
  const float2 second = __half22float2(pixel.blue_alpha);
  return {first.x, first.y, second.x, second.y};
}

GRIDLENS_SHARED inline Halves to_halves(Colour c) {
  return {__floats2half2_rn(c[0], c[1]), __floats2half2_rn(c[2], c[3])};
}

#else

/// The CPU keeps halves in floats, which hold each of them exactly.
struct Halves {
  Colour values;
};

inline Colour widened(Halves pixel) { return pixel.values; }

/// Adding 2^13 times a value's power of two leaves it eleven bits, rounded to even.
inline Halves to_halves(Colour c) {
  const auto bits = std::bit_cast<ColourBits>(c);
  const auto size = std::bit_cast<Colour>(bits & 0x7FFFFFFF);
  const Colour shift =
      within(std::bit_cast<Colour>(bits & 0x7F800000), 0x1p-14F, 0x1p16F) * 0x1p13F;
  const Colour rounded = (size + shift) - shift;
  const Colour limited =
      where_above(rounded, 65504, all(std::numeric_limits<float>::infinity()), rounded);
  return {std::bit_cast<Colour>(std::bit_cast<ColourBits>(limited) | (bits & INT32_MIN))};
}

#endif

GRIDLENS_SHARED inline Colour widened(Rgba pixel) { return unpacked(pixel); }
GRIDLENS_SHARED inline Colour widened(Colour pixel) { return pixel; }

/// What white and opaque are, once widened.
template <class Pixel>
inline constexpr float kFull = std::is_same_v<Pixel, Rgba> ? 255 : 1;

template <class Pixel>
GRIDLENS_SHARED Pixel narrowed(Colour c, Rounding rounding = Rounding::kNearest) {
  if constexpr (std::is_same_v<Pixel, Rgba>) {
    return packed(whole_codes(c, 255, rounding));
  } else if constexpr (std::is_same_v<Pixel, Halves>) {
    return to_halves(c);
  } else {
    return c;
  }
}

template <class To, class From>
GRIDLENS_SHARED To converted(From pixel, const Conversion& conversion, Rounding rounding) {
  return narrowed<To>(conversion(widened(pixel) / kFull<From>) * kFull<To>, rounding);
}

/// Calls `use` with a pixel of a float format's type.
template <class Use>
auto with_float_type(Format format, const Use& use) {
  return format == Format::kHalf ? use(Halves{}) : use(Colour{});
}

/// Calls `use` with a pixel of the type of RGBA8 or of a float format.
template <class Use>
auto with_pixel_type(Format format, const Use& use) {
  return is_float(format) ? with_float_type(format, use) : use(Rgba{});
}

}  // namespace gridlens
