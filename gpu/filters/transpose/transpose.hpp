#pragma once

#include "gpu/core/pass.hpp"

namespace gridlens::filters::transpose {

struct Values {
  bool operator==(const Values&) const = default;
};

/// The teaching kernels after the naive one.
constexpr Kernel kTiled{2};
constexpr Kernel kPadded{3};

}  // namespace gridlens::filters::transpose
