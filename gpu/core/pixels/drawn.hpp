#pragma once

#include "gpu/core/pixels/image.hpp"

namespace gridlens {

/// A picture whose pixels are pixel(x, y).
template <class Pixel>
Image drawn(Size size, Pixel pixel) {
  Image image(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) image(x, y) = pixel(x, y);
  }
  return image;
}

}  // namespace gridlens
