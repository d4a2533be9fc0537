// The line that fits a picture's colours best.
#pragma once

#include <array>
#include <cmath>
#include <numbers>

#include "gpu/core/pixels/arithmetic.hpp"
#include "gpu/core/pixels/colour.hpp"
#include "gpu/filters/common/point.hpp"

namespace gridlens {

using Vector3 = std::array<double, 3>;

GRIDLENS_SHARED constexpr double dot(const Vector3& a, const Vector3& b) {
  return (a[0] * b[0]) + (a[1] * b[1]) + (a[2] * b[2]);
}

/// The sums of 1; r, g and b; rr, gg and bb; rg, gb and br.
using Moments = std::array<double, 10>;

/// A pixel that is clear, or not finite, does not count.
GRIDLENS_SHARED inline void add_moments(Moments& sums, Colour c) {
  const Vector3 v{c[0], c[1], c[2]};
  if (c[3] == 0 || !std::isfinite(v[0] + v[1] + v[2])) return;
  sums[0] += 1;
  for (std::size_t i = 0; i < 3; ++i) {
    sums[1 + i] += v[i];
    sums[4 + i] += v[i] * v[i];
    sums[7 + i] += v[i] * v[(i + 1) % 3];
  }
}

/// It is the Statistics of the pass that finds it, in the units of that pass's storage.
struct Axis {
  Vector3 mean;
  Vector3 direction;  ///< Of length 1.
  double share;       ///< Of the variance, along the direction; 0 where there is none.

  /// Grey is the offset and the weighted colours.
  [[nodiscard]] GRIDLENS_SHARED double weight(std::size_t c) const {
    return direction[c] * std::numbers::inv_sqrt3;
  }
  [[nodiscard]] GRIDLENS_SHARED double offset() const {
    return ((mean[0] + mean[1] + mean[2]) / 3) - (dot(direction, mean) * std::numbers::inv_sqrt3);
  }
};

/// The weights and the offset for 8-bit pixels. The offset moves every rounding to the nearest.
GRIDLENS_SHARED inline Colour byte_weights(const Axis& axis, Rounding rounding) {
  double bias = rounding == Rounding::kUp ? 0.499 : -0.499;
  if (rounding == Rounding::kNearest) bias = 0;
  return Colour{static_cast<float>(axis.weight(0)), static_cast<float>(axis.weight(1)),
                static_cast<float>(axis.weight(2)), static_cast<float>(axis.offset() + bias)};
}

/// Power iteration from one vector fails where that is at right angles to the answer, and crawls
/// where two eigenvalues are close. Squaring the matrix iterates from every axis at once, and each
/// squaring doubles the steps taken. Its trace must be 1.
GRIDLENS_SHARED inline Vector3 first_eigenvector(std::array<Vector3, 3> m) {
  constexpr int kMostSquarings = 40;
  for (int step = 0; step < kMostSquarings; ++step) {
    const Vector3 own{dot(m[0], m[0]), dot(m[1], m[1]), dot(m[2], m[2])};
    const double trace = own[0] + own[1] + own[2];
    const double scale = 1 / trace;
    const Vector3 mixed{dot(m[0], m[1]) * scale, dot(m[1], m[2]) * scale, dot(m[2], m[0]) * scale};
    m = {Vector3{own[0] * scale, mixed[0], mixed[2]}, Vector3{mixed[0], own[1] * scale, mixed[1]},
         Vector3{mixed[2], mixed[1], own[2] * scale}};
    if (trace > 1 - 1e-9) break;  // One eigenvalue was all but alone.
  }
  Vector3 v = m[0][0] >= m[1][1] ? m[0] : m[1];
  if (m[2][2] > m[0][0] && m[2][2] > m[1][1]) v = m[2];

  constexpr double kZero = 1e-9;
  double sign = v[0] + v[1] + v[2];
  for (const double part : v) sign = std::abs(sign) > kZero ? sign : part;
  const double scale = (sign < 0 ? -1 : 1) / std::sqrt(dot(v, v));
  return {v[0] * scale, v[1] * scale, v[2] * scale};
}

GRIDLENS_SHARED inline Axis principal_axis(const Moments& sums) {
  constexpr double kEven = std::numbers::inv_sqrt3;
  const double count = sums[0] > 0 ? sums[0] : 1;
  const Vector3 mean{sums[1] / count, sums[2] / count, sums[3] / count};
  std::array<Vector3, 3> covariance{};
  for (std::size_t i = 0; i < 3; ++i) {
    const std::size_t j = (i + 1) % 3;
    covariance[i][i] = (sums[4 + i] / count) - (mean[i] * mean[i]);
    covariance[i][j] = covariance[j][i] = (sums[7 + i] / count) - (mean[i] * mean[j]);
  }
  const double variance = covariance[0][0] + covariance[1][1] + covariance[2][2];
  if (variance <= 1e-14 * dot(mean, mean)) return {mean, {kEven, kEven, kEven}, 0};
  const double scale = 1 / variance;
  for (Vector3& row : covariance) row = {row[0] * scale, row[1] * scale, row[2] * scale};
  const Vector3 v = first_eigenvector(covariance);
  return {mean, v, dot(v, {dot(covariance[0], v), dot(covariance[1], v), dot(covariance[2], v)})};
}

/// The grey of floats along an axis.
GRIDLENS_SHARED inline Colour grey_along(Colour c, u32 mask, const Axis& axis) {
  c = kept_channels(c, mask);
  const Vector3 weights{axis.weight(0), axis.weight(1), axis.weight(2)};
  return with_alpha_of(all(static_cast<float>(dot(weights, {c[0], c[1], c[2]}) + axis.offset())),
                       c);
}

}  // namespace gridlens
