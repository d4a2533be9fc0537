// A rotation that is no multiple of a right angle.
#pragma once

#include "gpu/filters/resize/taps.hpp"

namespace gridlens {

/// The arguments of its pass. Places count pixels of the input, whose first has its centre at 0.
struct Slant {
  [[nodiscard]] GRIDLENS_SHARED Point place_of(int x, int y) const {
    return {origin.x + (x * across.x) + (y * down.x), origin.y + (x * across.y) + (y * down.y)};
  }

  Point origin;  ///< Where the output's first pixel is sampled.
  Point across;  ///< From there to the next in its row.
  Point down;    ///< From there to the next in its column.

  bool operator==(const Slant&) const = default;
};

/// The sample at (u, v) from a pixel, which is so near that floats will do.
template <class Pixel>
GRIDLENS_SHARED Colour sample_near(View<const Pixel> in, Index pixel, float u, float v,
                                   Border border, bool opaque) {
  const auto taps = [&](int from, float offset, int length) {
    const float below = std::floor(offset);
    const int first = from + static_cast<int>(below);
    return Taps{{border_index(first, length, border), border_index(first + 1, length, border)},
                {1 - (offset - below), offset - below}};
  };
  const Taps across = taps(pixel.x, u, in.width);
  const Taps down = taps(pixel.y, v, in.height);
  const auto row = [&](int y) { return sampled_across(in, across, y, Sampler::kLinear, opaque); };
  return Weighting{opaque}.blend(mixed(row(down.index[0]), row(down.index[1]), down.weight),
                                 kFull<Pixel>);
}

}  // namespace gridlens
