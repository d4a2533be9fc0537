// Between codes, halves, floats and linear light.
#pragma once

#include "gpu/core/pixels/colour.hpp"

namespace gridlens {

/// What happens to a pixel on the way from one storage to another, in this order.
struct Conversion {
  bool decodes = false;
  bool encodes = false;

  GRIDLENS_SHARED Colour operator()(Colour c) const { return after(c, decodes, encodes); }
  bool operator==(const Conversion&) const = default;
};

}  // namespace gridlens
