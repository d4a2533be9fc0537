#pragma once

#include "gpu/core/image.hpp"

namespace gridlens {

/// The picture as an EXIF orientation, from 2 to 8, shows it. Any other leaves it as it is.
Image upright(Image stored, int orientation);

}  // namespace gridlens
