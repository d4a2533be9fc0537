// The codes that a picture uses. A large one is judged by an even sample of its pixels.
#pragma once

#include <optional>
#include "gpu/core/pixels/histogram.hpp"
#include "gpu/core/pixels/image.hpp"

namespace gridlens {

/// Of the values that a step works on: with `floats`, those of a deep picture, with white at 255.
Histogram sampled_histogram(const Image& image, bool floats);

/// The least and the greatest code, if the picture has detail within a quarter of the range or
/// less, as 12 or 14 bits have in a file of 16.
std::optional<std::array<float, 2>> sliver_of(const Image& image);

}  // namespace gridlens
