// The resize and shift stage, by OpenCL's rules for samplers.
#pragma once

#include "gpu/core/means.hpp"
#include "gpu/core/stored.hpp"

namespace gridlens {

/// The two source pixels along one axis that an output pixel lies between.
struct Taps {
  std::array<int, 2> index;  ///< Each may be kOutside.
  std::array<float, 2> weight;
};

/// One axis of the stage.
struct SampledAxis {
  int from = 0;  ///< The input's length,
  int to = 0;    ///< and the output's.
  double shift = 0;
  Sampler sampler = Sampler::kLinear;
  Border border = Border::kClamp;

  /// In doubles: far from the origin a float has no bits left for the fraction.
  [[nodiscard]] GRIDLENS_SHARED double position(int index) const {
    return ((index + 0.5) * from / to) - shift;
  }

  [[nodiscard]] GRIDLENS_SHARED Taps taps(int index) const {
    const bool nearest = sampler == Sampler::kNearest;
    const double u = position(index) - (nearest ? 0 : 0.5);
    const double below = std::floor(u);
    double fraction = nearest ? 0 : u - below;
    if (sampler == Sampler::kHardware) fraction = std::floor((fraction * 256) + 0.5) / 256;
    const int first = static_cast<int>(below);
    return {{border_index(first, from, border), border_index(first + 1, from, border)},
            {static_cast<float>(1 - fraction), static_cast<float>(fraction)}};
  }
};

template <class Pixel>
GRIDLENS_SHARED inline Colour sampled(View<const Pixel> in, const Taps& across, const Taps& down,
                                      Sampler sampler, bool opaque) {
  const auto at = [&](int x, int y) {
    if (x == kOutside || y == kOutside) return Colour{0, 0, 0, opaque ? kFull<Pixel> : 0};
    return widened(in(x, y));
  };
  if (sampler == Sampler::kNearest) return at(across.index[0], down.index[0]);
  const Weighting weighting{opaque};
  Colour sum{};
  for (std::size_t i = 0; i < 4; ++i) {
    const float weight = across.weight[i % 2] * down.weight[i / 2];
    // 0 × infinity would be NaN.
    if (weight > 0) {
      sum = sum + (weighting.term(at(across.index[i % 2], down.index[i / 2])) * weight);
    }
  }
  return weighting.mean(sum, 1, kFull<Pixel>);
}

}  // namespace gridlens
