// A blur or a pool, with room for the mistakes that people make in one.
#pragma once

#include "gpu/core/pixels/image.hpp"
#include "gpu/core/settings.hpp"

namespace gridlens {

template <class Integer>
i64 kept_in(u32 sum) {
  return static_cast<Integer>(sum);
}

/// The offsets from a pixel along one axis.
struct Reach {
  int first, last;
  [[nodiscard]] u32 length() const { return static_cast<u32>(last - first + 1); }
};

/// Its mean is truncated, and wraps around at 256.
struct WindowMean {
  static WindowMean of_blur(int radius, Border border) {
    return {{-radius, radius}, {-radius, radius}, border};
  }
  static WindowMean of_pool(int cell) {
    return {{0, cell - 1}, {0, cell - 1}, Border::kShrink, cell};
  }

  [[nodiscard]] u32 area() const { return across.length() * down.length(); }
  /// No more than `most_rows` of the result are made.
  [[nodiscard]] Image of(const Image& image, int most_rows = kMaxSide) const;

  Reach across, down;
  Border border = Border::kShrink;
  int step = 1;
  i64 (*kept)(u32 sum) = kept_in<u32>;
  /// The rows and columns, at the picture's start and at its end, that are taken to lie outside.
  int lost_first = 0, lost_last = 0;
  u32 divisor = 0;  ///< In place of the count, unless 0.
  u32 count_from = 0;
};

}  // namespace gridlens
