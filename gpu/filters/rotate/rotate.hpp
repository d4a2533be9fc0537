#pragma once

#include <cmath>
#include "gpu/core/pixels/view.hpp"

namespace gridlens::filters::rotate {

constexpr double kMaxDegrees = 360;

struct Values {
  /// Clockwise, from 0 to 3.
  [[nodiscard]] int quarter_turns() const {
    return ((static_cast<int>(std::lround(degrees / 90)) % 4) + 4) % 4;
  }
  /// What is left after the quarter turns: from −45 to 45.
  [[nodiscard]] double slant() const { return degrees - (90 * std::round(degrees / 90)); }

  double degrees = 0;

  bool operator==(const Values&) const = default;
};

}  // namespace gridlens::filters::rotate
