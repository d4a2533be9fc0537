// What is done to a picture for a format that has no room for all of it.
#pragma once

#include "gpu/core/pixels/image.hpp"

namespace gridlens {

bool is_grey(const Image& image);

/// Laid over an opaque colour, which is given in the picture's own codes.
Image flattened(const Image& image, Rgba background);

/// With square pixels: its rows or columns are repeated, so no value changes.
Image with_square_pixels(const Image& image, double pixel_height);

}  // namespace gridlens
