#pragma once

#include "gpu/core/pixels/stored.hpp"

namespace gridlens {

GRIDLENS_SHARED inline Colour kept_channels(Colour c, u32 mask) {
  const auto keeps = [&](int channel) { return static_cast<float>((mask >> (8 * channel)) & 1U); };
  return where_above(Colour{keeps(0), keeps(1), keeps(2), 1}, 0, c, Colour{});
}

/// A PointOp on floats.
GRIDLENS_SHARED inline Colour pointwise(Colour c, const PointOp& op) {
  c = kept_channels(c, op.mask);
  if (!op.grey) return c;
  if (op.scale != 1) {
    return with_alpha_of(all(static_cast<float>((0. + c[0] + c[1] + c[2]) * (1. / 3))), c);
  }
  return with_alpha_of(all(((c[0] * op.red) + (c[1] * op.green)) + (c[2] * op.blue)), c);
}

}  // namespace gridlens
