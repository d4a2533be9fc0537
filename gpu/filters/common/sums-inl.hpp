// Sums of pixels and their exact means, for the blur and the pool. Compiled once for each target.
#if defined(GRIDLENS_CPU_SUMS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GRIDLENS_CPU_SUMS_INL
#undef GRIDLENS_CPU_SUMS_INL
#else
#define GRIDLENS_CPU_SUMS_INL
#endif

#include "gpu/filters/common/pixels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gridlens::HWY_NAMESPACE {

enum class Weighting : u8 {
  kNone,   ///< An opaque picture: a plane of sums for each colour.
  kAlpha,  ///< Planes of colour × alpha, and one of alpha.
  kWide,   ///< The same where sums pass 2^31 and wrap, with planes of sums / 256 to tell how often.
};

inline Weighting weighting_for(bool opaque, int window_side) {
  if (opaque) return Weighting::kNone;
  return window_side <= 181 ? Weighting::kAlpha : Weighting::kWide;  // 181² · 255 · 256 < 2^31
}

/// Divides each lane by its own count. A float estimate is at most one too high, and the sign of
/// the exact remainder tells.
HWY_INLINE Ints divide(Ints sum, Floats rough_sum, Ints count, Floats reciprocal,
                       RoundingRule rule) {
  const Ints halves = splat(static_cast<i32>(rule.halves));
  const Ints bias =
      hn::Sub(hn::ShiftRight<1>(hn::Mul(count, halves)), splat(static_cast<i32>(rule.less)));
  const Ints ties = hn::And(hn::AndNot(count, halves), splat(1));
  const Floats above = splat(0.5F + (0.5F * static_cast<float>(rule.halves)));
  const Ints estimate = hn::ConvertTo(IntTag(), hn::MulAdd(rough_sum, reciprocal, above));
  const Ints remainder = hn::Sub(hn::Add(sum, bias), hn::Mul(estimate, count));
  return hn::Add(estimate, hn::ShiftRight<31>(hn::Sub(remainder, hn::And(estimate, ties))));
}

template <class PixelType, Weighting Weights>
struct Sums {
  using Pixel = PixelType;
  static constexpr int kColours = sizeof(Pixel) == 4 ? 3 : 1;
  static constexpr int kPlanes = kColours + (Weights == Weighting::kNone ? 0 : 1) +
                                 (Weights == Weighting::kWide ? kColours : 0);

  /// What pixels add to a plane.
  static HWY_INLINE Ints term(Ints pixels, int plane) {
    if (Weights == Weighting::kNone || plane == kColours) return byte_of(pixels, plane);
    const Ints alpha = byte_of(pixels, kColours);
    if (plane < kColours) return hn::Mul(byte_of(pixels, plane), alpha);
    return hn::ShiftRight<8>(hn::Mul(byte_of(pixels, plane - kColours - 1), alpha));
  }

  /// Adds a row of pixels to the sums of its columns.
  static void add_row(const Pixel* row, int width, i32* planes, i64 pitch) {
    for (int x = 0; x < width; x += lanes()) {
      const Ints pixels = load(row + x);
#pragma GCC unroll 7
      for (int p = 0; p < kPlanes; ++p) {
        i32* const sums = planes + (p * pitch) + x;
        hn::Store(hn::Add(load(sums), term(pixels, p)), IntTag(), sums);
      }
    }
  }

  /// The mean RGBA pixels of windows of `count` pixels, whose sums `window(plane)` gives.
  template <class Window>
  static HWY_INLINE Ints mean(const Window& window, Ints count, RoundingRule rule) {
    const Floats reciprocal = hn::Div(splat(1.F), to_floats(count));
    if constexpr (Weights == Weighting::kNone) {
      return colours(window, count, reciprocal, rule, splat(255));
    } else {
      const Ints weight = window(kColours);
      const Ints divisor = hn::Max(weight, splat(1));
      return colours(window, divisor, hn::Div(splat(1.F), to_floats(divisor)), rule,
                     divide(weight, to_floats(weight), count, reciprocal, rule));
    }
  }

 private:
  template <class Window>
  static HWY_INLINE Ints colour(const Window& window, int c, Ints divisor, Floats reciprocal,
                                RoundingRule rule) {
    const Ints sum = window(c);
    if constexpr (Weights == Weighting::kWide) {
      const Ints coarse = window(kColours + 1 + c);
      const Floats rest = to_floats(hn::Sub(sum, hn::ShiftLeft<8>(coarse)));
      return divide(sum, hn::MulAdd(to_floats(coarse), splat(256.F), rest), divisor, reciprocal,
                    rule);
    } else {
      return divide(sum, to_floats(sum), divisor, reciprocal, rule);
    }
  }

  template <class Window>
  static HWY_INLINE Ints colours(const Window& window, Ints divisor, Floats reciprocal,
                                 RoundingRule rule, Ints alpha) {
    const Ints first = colour(window, 0, divisor, reciprocal, rule);
    if constexpr (kColours == 1) {
      return pack(first, first, first, alpha);
    } else {
      return pack(first, colour(window, 1, divisor, reciprocal, rule),
                  colour(window, 2, divisor, reciprocal, rule), alpha);
    }
  }
};

/// Each lane plus all lanes below it.
HWY_INLINE Ints prefix_sums(Ints v) {
#if HWY_TARGET != HWY_SCALAR
  // Shifts are cheap within a block of four lanes.
  const IntTag d;
  v = hn::Add(v, hn::ShiftLeftLanes<1>(d, v));
  v = hn::Add(v, hn::ShiftLeftLanes<2>(d, v));
#pragma GCC unroll 2
  for (int distance = 4; distance < lanes(); distance *= 2) {
    const Ints source = hn::Sub(hn::Or(hn::Iota(d, 0), splat(3)), splat(distance));
    const Ints below = hn::TableLookupLanes(v, hn::IndicesFromVec(d, hn::Max(source, splat(0))));
    v = hn::Add(v, hn::IfThenElseZero(hn::Gt(source, splat(-1)), below));
  }
#endif
  return v;
}

/// Prefix sums plus the carry, which then takes their last in too.
HWY_INLINE Ints carried_on(Ints prefix, Ints& carry) {
  const Ints total = hn::Add(prefix, carry);
  carry = hn::Add(carry,
                  hn::TableLookupLanes(prefix, hn::IndicesFromVec(IntTag(), splat(lanes() - 1))));
  return total;
}

HWY_INLINE Ints running_total(Ints v, Ints& carry) { return carried_on(prefix_sums(v), carry); }

/// Turns a row of column sums into running totals, so that any span is one subtraction.
inline void total_along(i32* sums, int width) {
  Ints carry = splat(0);
  for (int x = 0; x < width; x += lanes()) {
    hn::Store(running_total(load(sums + x), carry), IntTag(), sums + x);
  }
}

}  // namespace gridlens::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
