#pragma once

#include "gpu/core/pixels/view.hpp"

namespace gridlens::filters::bc1 {

struct Values {
  bool operator==(const Values&) const = default;
};

constexpr Size kThreads{32, 4};  ///< In a CUDA block; each has a block of pixels.

}  // namespace gridlens::filters::bc1
