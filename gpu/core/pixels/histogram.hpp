#pragma once

#include <array>

#include "gpu/core/pixels/view.hpp"

namespace gridlens {

/// How many pixels have each code of red, of green and of blue. Wholly clear ones do not count.
using Histogram = std::array<std::array<u32, 256>, 3>;

}  // namespace gridlens
