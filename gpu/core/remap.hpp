// A pass that takes each pixel from one place in its input, and recolours it on the way.
#pragma once

#include <array>
#include "gpu/core/pixels/view.hpp"

namespace gridlens {

/// A function of each colour value, and then a change of saturation.
struct Curve {
  enum class Kind : u8 {
    kLevels,
    kMeasuredLevels,  ///< Its low and high are the first two Statistics.
    kTone,
    kTable,  ///< By 256 floats at PassMemory::sums, unless the first of the Statistics is 0.
  };

  [[nodiscard]] GRIDLENS_SHARED bool measured() const {
    return kind == Kind::kMeasuredLevels || kind == Kind::kTable;
  }

  Kind kind = Kind::kLevels;
  float low = 0;                       ///< The code that levels make black.
  float high = 255;                    ///< The code that levels make white.
  std::array<float, 3> gain{1, 1, 1};  ///< Of the light.
  float contrast = 1;                  ///< A factor, about middle grey.
  float saturation = 1;

  bool operator==(const Curve&) const = default;
};

struct Remap {
  static constexpr int kMostCurves = 3;

  /// Of the output's pixel (x, y).
  [[nodiscard]] GRIDLENS_SHARED Index source(int x, int y) const {
    return {origin.x + (step.x * (transposed ? y : x)), origin.y + (step.y * (transposed ? x : y))};
  }
  [[nodiscard]] GRIDLENS_SHARED float saturation() const {
    return curve_count > 0 ? curves[static_cast<std::size_t>(curve_count - 1)].saturation : 1;
  }

  Index origin;
  Index step{1, 1};  ///< Along each of the input's axes: 1, or −1 to walk it backwards.
  bool transposed = false;
  /// Only the first may be measured, and only the last may saturate. Floats have at most one.
  std::array<Curve, kMostCurves> curves{};
  int curve_count = 0;

  bool operator==(const Remap&) const = default;
};

/// The side of the square that a kernel transposes at a time.
constexpr int kTurnedTile = 64;

}  // namespace gridlens
