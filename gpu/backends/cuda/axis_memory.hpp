#pragma once

#include "gpu/core/principal_axis.hpp"

namespace gridlens {

/// On the device. Between runs, all but the axis is zero.
struct AxisMemory {
  Axis axis;
  Moments sums;
  u32 blocks_done;
};

}  // namespace gridlens
