// Exact, rounded means without integer division. Each divider leaves its quotient in one byte of
// the word that it returns; the other bytes mean nothing.
#pragma once

#include "gpu/filters/common/quads.cuh"

namespace gridlens {

__device__ inline float approximate_reciprocal(float value) {
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}

/// For any count. A float estimate is at most one too high, and the sign of the exact remainder
/// tells.
class Divider {
 public:
  __device__ Divider(u32 count, RoundingRule rule)
      : count_(count),
        bias_(rule.bias(count)),
        ties_(rule.ties(count)),
        reciprocal_(approximate_reciprocal(static_cast<float>(count))) {}

  template <class Sum>
  __device__ u32 operator()(Sum sum) const {
    const Sum biased = sum + bias_;
    const u32 estimate =
        __float_as_uint(fmaf(static_cast<float>(biased), reciprocal_, kIntegerShift));
    const u32 remainder = static_cast<u32>(biased) - (estimate - kIntegerShiftBits) * count_;
    return estimate + static_cast<u32>(static_cast<i32>(remainder - (estimate & ties_)) >> 31);
  }
  __device__ static u32 byte() { return 0; }

 private:
  u32 count_, bias_, ties_;
  float reciprocal_;
};

/// For any count below 2^16, in four float operations. An integer below 2^24, read as a float, is
/// itself times 2^−149, and results that small round to whole numbers. So: estimate, take the
/// exact remainder, make it a fraction of 20 bits (on which a half is exactly a half), and add.
class SmallDivider {
 public:
  __device__ SmallDivider(u32 count, RoundingRule rule)
      : count_(static_cast<float>(count)),
        reciprocal_(approximate_reciprocal(count_)),
        // Nearly a half, down or up, turns rounding to nearest into the directed modes.
        push_((static_cast<float>(rule.halves) - 1) * kNearlyHalf) {}

  __device__ u32 operator()(u32 sum) const {
    const float tiny = __uint_as_float(sum);
    const float estimate = __fmul_rn(tiny, reciprocal_);
    const float remainder = __fmaf_rn(estimate, -count_, tiny);
    const float fraction = __fmaf_rn(remainder, reciprocal_ * 0x1p20F, push_);
    return __float_as_uint(__fmaf_rn(fraction, 0x1p-20F, estimate));
  }
  __device__ static u32 byte() { return 0; }

 private:
  static constexpr float kNearlyHalf = 0x7FFFFp-149F;
  float count_, reciprocal_, push_;
};

/// For a whole window, in one multiplication. Its count is odd, so there are no ties; it must be
/// above 1. The multiplier is 2^(32 + 8·byte) / count, which is exact while 256·count² is less.
class OddDivider {
 public:
  OddDivider(u32 count, RoundingRule rule)
      : bias_(rule.bias(count)),
        byte_((count > 1U << 12 ? 1 : 0) + (count > 1U << 16 ? 1 : 0)),
        multiplier_(static_cast<u32>((u64{1} << (32 + 8 * byte_)) / count) + 1) {}

  __device__ u32 operator()(u32 sum) const { return __umulhi(sum + bias_, multiplier_); }
  [[nodiscard]] __device__ u32 byte() const { return byte_; }

 private:
  u32 bias_, byte_, multiplier_;
};

/// To the nearest, for an odd count below 2^15, where no quotient is near enough to a tie for a
/// float to miss it. The sum is read as a float, as in SmallDivider.
struct OddNearestDivider {
  __device__ u32 operator()(u32 sum) const {
    return __float_as_uint(__fmul_rn(__uint_as_float(sum), reciprocal));
  }
  __device__ static u32 byte() { return 0; }

  float reciprocal;
};

/// To the nearest, for a count below 2^17. Less 128, a quotient that is rounded to a float is a tie
/// only if it truly is one; and a reciprocal in two parts gives that float.
class NearestDivider {
 public:
  __device__ explicit NearestDivider(u32 count)
      : count_(count),
        high_(approximate_reciprocal(static_cast<float>(count))),
        low_(high_ * fmaf(-static_cast<float>(count), high_, 1)) {}

  __device__ u32 operator()(u32 sum) const {
    const auto centred = static_cast<float>(static_cast<i32>(sum - 128 * count_));
    return __float_as_uint(
        __fadd_rn(__fmaf_rn(centred, high_, centred * low_), kIntegerShift + 384));
  }

 private:
  u32 count_;
  float high_, low_;
};

/// An RGBA pixel of one or three colours' means. Its alpha is left to the caller.
template <int Colours, class Sum, class Divide>
__device__ u32 mean_colour(const Sum* sums, const Divide& divide) {
  if constexpr (Colours == 1) {
    return __byte_perm(divide(sums[0]), kSolid, 0x7000 + 0x0111 * divide.byte());
  } else {
    const u32 red_green =
        __byte_perm(divide(sums[0]), divide(sums[1]), 0x40 + 0x11 * divide.byte());
    return __byte_perm(red_green, divide(sums[2]), 0x0410 + 0x0100 * divide.byte()) | kSolid;
  }
}

/// The mean pixel of a window, from its sums: one or three colours, then alpha if it varies.
template <int Colours, bool Opaque, class Sum, class Divide>
__device__ u32 mean_pixel(const Sum* sums, const Divide& by_count, RoundingRule rule) {
  if constexpr (Opaque) {
    return mean_colour<Colours>(sums, by_count);
  } else {
    const auto weight = static_cast<u32>(sums[Colours]);
    return __byte_perm(mean_colour<Colours>(sums, Divider(max(weight, 1U), rule)), by_count(weight),
                       0x4210 + 0x1000 * by_count.byte());
  }
}

}  // namespace gridlens
