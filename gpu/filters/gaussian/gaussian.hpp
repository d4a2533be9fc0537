#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include "gpu/core/pass.hpp"
#include "gpu/filters/common/banded/launch.hpp"
#include "gpu/filters/common/stencil/launches.hpp"

namespace gridlens::filters::gaussian {

constexpr double kMinSigma = 0.1;
constexpr double kMaxSigma = 100;

struct Values {
  double sigma = 2;

  bool operator==(const Values&) const = default;
};

inline int reach_of(double sigma) { return static_cast<int>(std::ceil(4 * sigma)); }

/// Up to here, or as far as a GPU has a shape for, each weight is applied in turn. A wider Gaussian
/// goes through a smaller picture.
constexpr int kMaxDirectReach = 16;
/// Those of a pass with the kernels of this folder, which take 8-bit pixels to the nearest code.
struct Arguments {
  /// By the distance from the centre. With those on the other side, they add up to 1.
  [[nodiscard]] std::array<float, banded::kMostReach + 1> weights() const;

  double sigma = 0;
  int reach = 0;         ///< Weights past it are left out.
  float sharpening = 0;  ///< See Resampling.

  bool operator==(const Arguments&) const = default;
};

// Of the GPU's kernels.
using banded::Shape;
inline constexpr std::array kShapes{Shape{8, 6, 5}, Shape{16, 6, 4}, Shape{24, 6, 4},
                                    Shape{32, 6, 3}};
inline constexpr std::array kAlphaShapes{Shape{8, 8, 4}, Shape{16, 8, 3}};
inline constexpr std::array kLightShapes{Shape{16, 6, 4}, Shape{24, 6, 2, 8}, Shape{32, 6, 2, 8}};
inline constexpr std::array kAlphaLightShapes{Shape{16, 8, 3}};

inline std::optional<Shape> shape_for(int reach, bool opaque, bool light) {
  using Shapes = std::span<const Shape>;
  if (light) return banded::shape_for(opaque ? Shapes(kLightShapes) : kAlphaLightShapes, reach);
  return banded::shape_for(opaque ? Shapes(kShapes) : kAlphaShapes, reach);
}

// Of the CPU's kernel.
constexpr int kStripPixels = 256;  ///< So narrow that the ring stays near the first-level cache.
constexpr Strips strips_for(int reach) { return {reach, kStripPixels}; }

}  // namespace gridlens::filters::gaussian
