#pragma once

#include <array>

#include "gpu/core/pixels/view.hpp"

namespace gridlens {

/// How pixels are stored between passes. A grey picture is blurred as one channel, not three.
enum class Format : u8 { kRgba, kGrey, kGreyAlpha, kHalf, kFloat };

constexpr bool is_float(Format format) { return format >= Format::kHalf; }

constexpr std::size_t bytes_per_pixel(Format format) {
  return std::array<std::size_t, 5>{4, 1, 2, 8, 16}[static_cast<std::size_t>(format)];
}

/// What a picture holds beside its 8-bit pixels.
enum class Samples : u8 {
  kBytes,  ///< Nothing.
  kCodes,  ///< Floats on sRGB's curve, with white at 1.
  kLight,  ///< Floats in linear light.
};

}  // namespace gridlens
