// Between codes, halves, floats and linear light.
#pragma once

#include "gpu/core/arithmetic.hpp"
#include "gpu/core/colour.hpp"

namespace gridlens {

// The two powers are found by Newton's method, because each library's pow() rounds in its own way.
// Both take values from 0 to 1, and leave alpha alone.

GRIDLENS_SHARED inline Colour decode_srgb(Colour c) {
  const Colour u = (within(c, 0.04F, 1) + 0.055F) / 1.055F;
  const Colour s = root(u);
  Colour y = (((s * 0.4F) - 0.909F) * s) + 1.509F;  // Towards s^(-1/5); u^2.4 is u²·s·y.
  for (int step = 0; step < 3; ++step) {
    const Colour square = y * y;
    y = y - (y * 0.2F * ((s * y * (square * square)) - 1.F));
  }
  return with_alpha_of(where_above(c, 0.04045F, u * u * (s * y), c / 12.92F), c);
}

GRIDLENS_SHARED inline Colour encode_srgb(Colour c) {
  const Colour s = root(within(c, 0.003F, 1));
  const Colour t = root(s);
  Colour y = (((t * 1.015F) - 2.063F) * t) + 2.048F;  // Towards t^(-1/3); c^(1/2.4) is s·y.
  for (int step = 0; step < 3; ++step) y = y - (y * (1.F / 3) * ((t * y * (y * y)) - 1.F));
  return with_alpha_of(where_above(c, 0.0031308F, (s * y * 1.055F) - 0.055F, c * 12.92F), c);
}

/// R, with codes up to `most`. NaN is 0. A value within a millionth of a code is that code, or a
/// float's last bit would send every second pixel of a flat picture to the code below.
GRIDLENS_SHARED inline Colour whole_codes(Colour value, float most, Rounding rounding) {
  constexpr float kSlack = 0x1p-20F;
  constexpr float kShift = 0x1.8p23F;  // Adding it rounds to a whole number.
  value = within(value, 0, most);
  if (rounding == Rounding::kUp) {
    value = (value * (1 - kSlack)) + 0.5F;
  } else if (rounding != Rounding::kNearest) {
    value = (value * (1 + kSlack)) - 0.5F;
  }
  return (value + kShift) - kShift;
}

/// What happens to a pixel on the way from one storage to another, in this order.
struct Conversion {
  bool decodes = false;
  float gain = 1;  ///< Of the colours.
  bool encodes = false;

  GRIDLENS_SHARED Colour operator()(Colour c) const {
    if (decodes) c = decode_srgb(c);
    c = c * Colour{gain, gain, gain, 1};
    return encodes ? encode_srgb(c) : c;
  }
  bool operator==(const Conversion&) const = default;
};

}  // namespace gridlens
