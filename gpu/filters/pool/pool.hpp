#pragma once

#include "gpu/core/gpus.hpp"
#include "gpu/core/pixels/colour.hpp"

namespace gridlens::filters::pool {

constexpr int kMaxCell = 256;

struct Values {
  int cell = 2;  ///< The side of the square that becomes one pixel.
  bool operator==(const Values&) const = default;
};

constexpr int kThreads = 256;  ///< In a block of the tuned kernel for any cell.

/// The lanes that share a cell of a float pool.
GRIDLENS_SHARED constexpr int lanes_for(int cell) {
  int lanes = 1;
  while (2 * lanes < cell && lanes < kWarpSize) lanes *= 2;
  return lanes;
}

/// A cell of floats is summed in doubles, as it may have 65,536 terms.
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

}  // namespace gridlens::filters::pool
