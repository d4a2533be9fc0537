#pragma once

#include "gpu/core/pass.hpp"

namespace gridlens::filters::transpose {

struct Values {
  bool operator==(const Values&) const = default;
};

/// The teaching kernels after the naive one.
constexpr Kernel kTiled{2};
constexpr Kernel kPadded{3};

constexpr int kTile = 64;  ///< The side of the square that the tuned kernels turn at a time.

}  // namespace gridlens::filters::transpose
