#pragma once

#include <array>
#include <memory>

#include "gpu/core/pixels/image.hpp"

namespace gridlens {

/// A picture with copies of half its size, a quarter and so on, from which any zoom can be drawn.
struct Pyramid {
  static constexpr int kTop = 8;

  /// Each of its pixels stands for 2^index of the picture's each way.
  [[nodiscard]] const Image& level(int index) const {
    if (index > 0) return halves.at(static_cast<std::size_t>(index - 1));
    return lent ? *lent : own;
  }

  Image own;
  std::shared_ptr<const Image> lent;  ///< Where set, it is the picture in place of `own`.
  std::array<Image, kTop> halves;
};

}  // namespace gridlens
