#pragma once

#include <algorithm>
#include <optional>
#include "gpu/core/pixels/view.hpp"

namespace gridlens::filters::crop {

struct Values {
  /// The part of the rectangle that lies in a picture. Where none does, a side is not above 0.
  [[nodiscard]] Region within(Size picture) const {
    const auto [corner, size] = rectangle.value_or(Region{{}, picture});
    return {corner,
            {std::min(size.width, picture.width - corner.x),
             std::min(size.height, picture.height - corner.y)}};
  }

  std::optional<Region> rectangle;

  bool operator==(const Values&) const = default;
};

}  // namespace gridlens::filters::crop
