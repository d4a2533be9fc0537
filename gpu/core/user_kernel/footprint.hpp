// Which thread has touched each element of an array, and the shape that this gives away.
#pragma once

#include <optional>
#include <vector>

#include "gpu/core/pixels/view.hpp"

namespace gridlens {

struct Footprint {
  static constexpr Index kUntouched{-1, -1};

  struct Rows {
    i64 length = 0;       ///< In elements.
    bool turned = false;  ///< Whether it is threadIdx.y that walks along a row.
  };

  /// Nothing unless the threads go back to the start of a row at even steps.
  [[nodiscard]] std::optional<Rows> rows() const;
  /// One more than the greatest x and y of the threads.
  [[nodiscard]] Size threads() const;
  /// One past the last element that is touched.
  [[nodiscard]] i64 end() const;

  /// By element: blockIdx · blockDim + threadIdx of its writer or, with none, of its first reader.
  std::vector<Index> touchers;
  bool written = false;
};

/// Of 1, 3 and 4.
int nearest_channel_count(double samples_per_pixel);

}  // namespace gridlens
