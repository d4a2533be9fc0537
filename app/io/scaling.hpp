#pragma once

#include "gpu/core/pixels/image.hpp"

namespace gridlens {

/// The largest middle part that has the size's shape, scaled to that size.
Image scale_to_cover(const Image& image, Size size);

}  // namespace gridlens
