#pragma once

#include "gpu/core/pass.hpp"

namespace gridlens::filters::blur {

constexpr int kMaxRadius = 255;

struct Values {
  int radius = 5;
  bool operator==(const Values&) const = default;
};

/// The teaching kernels after the naive one.
constexpr Kernel kSeparable{2};
constexpr Kernel kTiled{3};

struct Arguments {
  int radius = 0;
  // Of the tuned kernel for bytes.
  int step_rows = 0;        ///< The rows that a block holds in shared memory at once.
  bool alternates = false;  ///< Every other row of tiles walks up instead of down.
  int bands = 0;            ///< The band sums that a tile's first window starts from.
  int runs = 1;             ///< The warps that share a row of a tile.

  bool operator==(const Arguments&) const = default;
};

inline int radius_of(const Pass& pass) { return pass.arguments.as<Arguments>().radius; }

/// How many pixels a blur's window counts along one axis.
GRIDLENS_SHARED constexpr int window_count(int index, int radius, int length, Border border) {
  return border == Border::kShrink ? positions_inside(index, radius, length) : (2 * radius) + 1;
}

}  // namespace gridlens::filters::blur
