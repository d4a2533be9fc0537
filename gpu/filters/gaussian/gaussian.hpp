#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include "gpu/core/pass.hpp"
#include "gpu/filters/common/stencil/launches.hpp"

namespace gridlens::filters::gaussian {

constexpr double kMinSigma = 0.1;
constexpr double kMaxSigma = 100;

struct Values {
  double sigma = 2;

  bool operator==(const Values&) const = default;
};

inline int reach_of(double sigma) { return static_cast<int>(std::ceil(4 * sigma)); }

/// Up to here each weight is applied in turn. A wider Gaussian goes through a smaller picture.
constexpr int kMaxDirectReach = 16;
/// A GPU goes on to this sigma for a plain blur of an opaque picture, which takes the fewest
/// registers. It leaves out the weights past kMaxStripReach, which change no result by more than
/// about half a code.
constexpr double kMaxStripSigma = 7.5;
constexpr int kMaxStripReach = 24;

/// Those of a pass with the kernels of this folder, which take 8-bit pixels to the nearest code.
struct Arguments {
  /// By the distance from the centre. With those on the other side, they add up to 1.
  [[nodiscard]] std::array<float, kMaxStripReach + 1> weights() const;

  double sigma = 0;
  float sharpening = 0;  ///< See Resampling.

  bool operator==(const Arguments&) const = default;
};

// Of the GPU's kernel.
constexpr int kStripWidth = 32;  ///< A warp's.
constexpr int kStripWarps = 4;
constexpr int kStepRows = 16;
constexpr int kTableBytes = 512;
constexpr int halo_for(int reach) { return std::min(round_up(reach, 8), kMaxStripReach); }

// Of the CPU's kernel.
constexpr int kStripPixels = 256;  ///< So narrow that the ring stays near the first-level cache.
constexpr Strips strips_for(int reach) { return {reach, kStripPixels}; }

}  // namespace gridlens::filters::gaussian
