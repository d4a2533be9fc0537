// Which pixels a sample mixes, by OpenCL's rules for samplers.
#pragma once

#include "gpu/core/pass.hpp"
#include "gpu/core/pixels/stored.hpp"
#include "gpu/filters/resize/resize.hpp"

namespace gridlens {

using filters::resize::Sampler;

/// As the texture unit keeps a weight.
template <class Real>
GRIDLENS_SHARED Real in_256ths(Real weight) {
  return std::floor((weight * 256) + Real{0.5}) / 256;
}

/// The two source pixels along one axis that an output pixel lies between.
struct Taps {
  std::array<int, 2> index;  ///< Each may be kOutside.
  std::array<float, 2> weight;
};

/// One axis of a pass.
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
    if (sampler == Sampler::kHardware) fraction = in_256ths(fraction);
    const int first = static_cast<int>(below);
    return {{border_index(first, from, border), border_index(first + 1, from, border)},
            {static_cast<float>(1 - fraction), static_cast<float>(fraction)}};
  }
};

/// The columns, and then the rows.
inline std::array<SampledAxis, 2> sampled_axes(const Pass& pass) {
  const auto& values = pass.arguments.as<filters::resize::Values>();
  const auto& shift = values.shift;
  const Sampler sampler = values.sampler_for(pass.in);
  return {{{pass.in.width, pass.out.width, shift[0], sampler, pass.border},
           {pass.in.height, pass.out.height, shift[1], sampler, pass.border}}};
}

/// Widened. Outside, the picture is black.
template <class Pixel>
GRIDLENS_SHARED inline Colour texel(View<const Pixel> in, int x, int y, bool opaque) {
  if (x == kOutside || y == kOutside) return Colour{0, 0, 0, opaque ? kFull<Pixel> : 0};
  return widened(in(x, y));
}

/// The first half of a sample: along one row, and unless it is the nearest, weighted by alpha.
template <class Pixel>
GRIDLENS_SHARED inline Colour sampled_across(View<const Pixel> in, const Taps& across, int y,
                                             Sampler sampler, bool opaque) {
  const Colour first = texel(in, across.index[0], y, opaque);
  if (sampler == Sampler::kNearest) return first;
  const Weighting weighting{opaque};
  return mixed(weighting.term(first), weighting.term(texel(in, across.index[1], y, opaque)),
               across.weight);
}

/// A whole sample as the texture unit mixes it, weighted by alpha. It also rounds the product of
/// the two fractions, and takes the other three weights from that.
template <class Pixel>
GRIDLENS_SHARED inline Colour sampled_as_texture(View<const Pixel> in, const Taps& across,
                                                 const Taps& down, bool opaque) {
  const auto row = [&](std::size_t tap, float right) {
    const auto part = [&](std::size_t side, float weight) {
      return weight == 0
                 ? Colour{}
                 : Weighting{opaque}.term(texel(in, across.index[side], down.index[tap], opaque)) *
                       weight;
    };
    return part(0, down.weight[tap] - right) + part(1, right);
  };
  const float corner = in_256ths(across.weight[1] * down.weight[1]);
  return row(0, across.weight[1] - corner) + row(1, corner);
}

}  // namespace gridlens
