#pragma once

#include <array>

namespace gridlens::filters::channels {

struct Values {
  std::array<bool, 3> kept{true, true, true};  ///< Red, green and blue.
  bool operator==(const Values&) const = default;
};

}  // namespace gridlens::filters::channels
