#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "gpu/core/pixels/view.hpp"

namespace gridlens {

/// Where a picture's pixels end up. The axes are swapped first, if it is transposed; a place is
/// then moved by the shift, and divided by the shrink, which is negative along a flipped axis.
struct Placement {
  /// This placement, followed by another.
  [[nodiscard]] Placement then(const Placement& next) const {
    Placement both{.transposed = transposed != next.transposed, .slanted = slanted || next.slanted};
    for (std::size_t axis = 0; axis < 2; ++axis) {
      const std::size_t from = next.transposed ? 1 - axis : axis;
      both.shift[axis] = shift[from] + (next.shift[axis] * shrink[from]);
      both.shrink[axis] = shrink[from] * next.shrink[axis];
    }
    return both;
  }

  [[nodiscard]] Point to_result(Point place) const {
    if (transposed) std::swap(place.x, place.y);
    return {(place.x + shift[0]) / shrink[0], (place.y + shift[1]) / shrink[1]};
  }

  [[nodiscard]] Point to_source(Point in_result) const {
    const Point place{(in_result.x * shrink[0]) - shift[0], (in_result.y * shrink[1]) - shift[1]};
    return transposed ? Point{place.y, place.x} : place;
  }

  /// How many of the source's pixels one of the result's spans, along the axis that shrinks most.
  [[nodiscard]] double most_shrink() const {
    return std::max(std::abs(shrink[0]), std::abs(shrink[1]));
  }

  bool transposed = false;
  std::array<double, 2> shift{};
  std::array<double, 2> shrink{1, 1};
  /// Whether it is also turned by part of a right angle, so that places hold only at the centre.
  bool slanted = false;
  bool operator==(const Placement&) const = default;
};

/// The size of a result, and where the input lies in it.
struct Geometry {
  [[nodiscard]] Geometry then(const Geometry& next) const {
    return {next.size, placement.then(next.placement)};
  }

  Size size;
  Placement placement{};
};

}  // namespace gridlens
