// The rounding and border rules, in the form that every back end shares.
#pragma once

#include "gpu/core/pixels/view.hpp"

namespace gridlens {

enum class Rounding : u8 { kNearest, kZero, kUp, kDown };
enum class Border : u8 { kShrink, kClamp, kZero, kRepeat, kMirror, kKeep };

/// For a filter that needs a pixel at every place.
constexpr Border with_every_pixel(Border border) {
  return border == Border::kShrink || border == Border::kKeep ? Border::kClamp : border;
}

/// What border_index returns where there is no pixel to read.
constexpr int kOutside = -1;

/// The row or column that stands in for `index` on an axis of `length` pixels.
GRIDLENS_SHARED constexpr int border_index(int index, int length, Border border) {
  if (index >= 0 && index < length) return index;
  if (border == Border::kClamp) return index < 0 ? 0 : length - 1;
  if (border != Border::kRepeat && border != Border::kMirror) return kOutside;
  const int period = border == Border::kRepeat ? length : 2 * length;
  int phase = index % period;
  if (phase < 0) phase += period;
  return phase < length ? phase : period - 1 - phase;
}

/// How many of the 2·radius + 1 positions around `index` lie on the axis.
GRIDLENS_SHARED constexpr int positions_inside(int index, int radius, int length) {
  const int first = index - radius < 0 ? 0 : index - radius;
  const int end = index + radius + 1 > length ? length : index + radius + 1;
  return end - first;
}

GRIDLENS_SHARED constexpr bool window_fits(int index, int radius, int length) {
  return index >= radius && index + radius < length;
}

/// A rounding mode as numbers, for branch-free division of non-negative integers:
/// R(sum / n) = floor((sum + bias(n)) / n), less one where that is exact, odd and ties(n) is 1.
struct RoundingRule {
  u32 halves;  ///< Halves of n that are added: 1 for nearest, 2 for up.
  u32 less;    ///< 1 for up, which leaves exact quotients alone.

  GRIDLENS_SHARED constexpr explicit RoundingRule(Rounding rounding)
      : halves((rounding == Rounding::kNearest ? 1U : 0U) + (rounding == Rounding::kUp ? 2U : 0U)),
        less(rounding == Rounding::kUp ? 1U : 0U) {}

  [[nodiscard]] GRIDLENS_SHARED constexpr u32 bias(u32 n) const {
    return ((n * halves) >> 1) - less;
  }
  [[nodiscard]] GRIDLENS_SHARED constexpr u32 ties(u32 n) const { return halves & ~n & 1U; }
};

/// A mask of channels, and then perhaps a weighted grey: what other kernels can apply as they load.
/// Grey is R(((r·red + g·green) + b·blue) · scale), with
/// each operation rounded to float32. The mean has weights of 1 and a scale of 1/3, which is
/// exact for every sum of three bytes; otherwise the scale is 1.
struct PointOp {
  u32 mask = ~0U;  ///< The channels that are kept, as a word.
  bool grey = false;
  float red = 0;
  float green = 0;
  float blue = 0;
  float scale = 1;

  [[nodiscard]] GRIDLENS_SHARED constexpr bool changes_pixels() const {
    return grey || mask != ~0U;
  }
  bool operator==(const PointOp&) const = default;
};

}  // namespace gridlens
