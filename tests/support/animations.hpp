#pragma once

#include <string>
#include <vector>

#include "gpu/core/pixels/view.hpp"

namespace gridlens {

inline Rgba frame_colour(int layer) {
  return {static_cast<u8>(layer % 16 * 17), static_cast<u8>(layer / 16 % 16 * 17), 85, 255};
}

/// A GIF, WebP or TIFF with a flat frame of frame_colour for each delay, in milliseconds.
void save_animation(const std::string& path, Size size, const std::vector<int>& delays);

}  // namespace gridlens
