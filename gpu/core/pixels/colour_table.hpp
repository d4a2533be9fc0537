#pragma once

#include <vector>

#include "gpu/core/pixels/colour.hpp"

namespace gridlens {

/// What the codes of a colour space are in linear sRGB, unclipped, on a lattice. Red runs fastest.
struct ColourTable {
  static constexpr int kSide = 52;  ///< Every fifth code.
  std::vector<Colour> light;
};

}  // namespace gridlens
