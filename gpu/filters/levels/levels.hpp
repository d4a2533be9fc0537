#pragma once

#include "gpu/core/pass.hpp"
#include "gpu/core/pixels/colour.hpp"

namespace gridlens::filters::levels {

struct Values {
  double low = 0;  ///< In codes.
  double high = 255;
  bool automatic = false;  ///< The picture's own least and greatest value take their place.

  bool operator==(const Values&) const = default;
};

constexpr Kernel kConvergent{2};
constexpr Kernel kShared{3};
constexpr Kernel kShuffle{4};

/// Whether a pixel's colours count towards the automatic levels.
GRIDLENS_SHARED inline bool counts(Colour c) {
  const Colour zeros = c * 0.F;
  return c[3] != 0 && zeros[0] + zeros[1] + zeros[2] + zeros[3] == 0;
}

/// What the measuring pass leaves, for values with white at `full`. With none that counts, the
/// least is above the greatest.
GRIDLENS_SHARED inline Statistics range_in_codes(float least, float greatest, float full) {
  return {least * (255. / full), greatest * (255. / full)};
}

}  // namespace gridlens::filters::levels
