// EXIF's orientations, from 2 to 8. Any other number leaves a picture as it is stored.
#pragma once

#include "gpu/core/pixels/image.hpp"

namespace gridlens {

constexpr bool turns(int orientation) { return orientation >= 2 && orientation <= 8; }

constexpr bool transposes(int orientation) { return turns(orientation) && orientation >= 5; }

constexpr Size upright_size(Size stored, int orientation) {
  return transposes(orientation) ? stored.transposed() : stored;
}

/// Puts the stored picture's rows from `top` on where they are shown. It suits strips of some 32.
void put_upright(View<const Rgba> strip, int top, int orientation, View<Rgba> shown);

Image upright(Image stored, int orientation);

}  // namespace gridlens
