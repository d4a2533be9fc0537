#pragma once

#include "app/io/colour/primaries.hpp"
#include "app/io/saving/saving.hpp"

namespace gridlens {

/// Says that the picture's codes are those of Display P3.
inline void save_as_p3(const Image& image, const std::string& path) {
  constexpr Primaries kDisplayP3{{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}};
  SaveOptions options;
  options.traits.colour_space = ColourSpace::of(make_profile(kDisplayP3, kSrgbCurve, false), false);
  save_image(image, path, options);
}

}  // namespace gridlens
