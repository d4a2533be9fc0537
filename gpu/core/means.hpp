// What the means of float pixels count and sum.
#pragma once

#include <array>

#include "gpu/core/pixels/colour.hpp"

namespace gridlens {

/// How many pixels a blur's window counts along one axis.
GRIDLENS_SHARED constexpr int window_count(int index, int radius, int length, Border border) {
  return border == Border::kShrink ? positions_inside(index, radius, length) : (2 * radius) + 1;
}

/// A pool's cell is summed in doubles, as it may have 65,536 terms.
struct CellSum {
  std::array<double, 4> parts{};

  GRIDLENS_SHARED void add(Colour term) {
    for (int c = 0; c < 4; ++c) parts[static_cast<std::size_t>(c)] += term[c];
  }
  [[nodiscard]] GRIDLENS_SHARED Colour rounded() const {
    return Colour{static_cast<float>(parts[0]), static_cast<float>(parts[1]),
                  static_cast<float>(parts[2]), static_cast<float>(parts[3])};
  }
};

}  // namespace gridlens
