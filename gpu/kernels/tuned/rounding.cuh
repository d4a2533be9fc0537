// Exact rounding without integer division and without the slow conversion instructions.
#pragma once

#include "gpu/kernels/tuned/pixels.cuh"

namespace gridlens {

/// Adding 2^23 to a small float rounds it to an integer, which is then the sum's low bits.
constexpr float kIntegerShift = 8388608.F;
constexpr u32 kIntegerShiftBits = 0x4B000000U;

/// Divides by any count, for quotients up to 255. A float estimate is at most one too high, and
/// the sign of the exact remainder tells. Only the low byte of the result has meaning.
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
    const u32 remainder = static_cast<u32>(biased) - ((estimate - kIntegerShiftBits) * count_);
    return estimate + static_cast<u32>(static_cast<i32>(remainder - (estimate & ties_)) >> 31);
  }

 private:
  __device__ static float approximate_reciprocal(float value) {
    float reciprocal = 0;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(reciprocal) : "f"(value));
    return reciprocal;
  }

  u32 count_, bias_, ties_;
  float reciprocal_;
};

/// Divides by an odd count that is known before the launch, with one multiplication. An odd count
/// has no ties. Exact for counts above 1 and sums below 2^31.
class OddDivider {
 public:
  OddDivider(u32 count, RoundingRule rule) : bias_(rule.bias(count)) {
    while (count >> (shift_ + 1) != 0) ++shift_;
    multiplier_ = static_cast<u32>((u64{1} << (32 + shift_)) / count) + 1;
  }
  __device__ u32 operator()(u32 sum) const { return __umulhi(sum + bias_, multiplier_) >> shift_; }

 private:
  u32 bias_;
  u32 shift_ = 0;
  u32 multiplier_ = 0;
};

/// The mean pixel of a window, from its sums: one or three colours, then alpha if it varies.
template <int Colours, bool Opaque, class Sum, class ByCount>
__device__ u32 mean_pixel(const Sum* sums, const ByCount& by_count, RoundingRule rule) {
  u32 colour[Colours];
  u32 alpha = 255;
  if constexpr (Opaque) {
#pragma unroll
    for (int c = 0; c < Colours; ++c) colour[c] = by_count(sums[c]);
  } else {
    const auto weight = static_cast<u32>(sums[Colours]);
    const Divider by_weight(max(weight, 1U), rule);
#pragma unroll
    for (int c = 0; c < Colours; ++c) colour[c] = by_weight(sums[c]);
    alpha = by_count(weight);
  }
  if constexpr (Colours == 1) {
    return pack_grey(colour[0], alpha);
  } else {
    return pack_bytes(colour[0], colour[1], colour[2], alpha);
  }
}

/// The channel and grey stages, ready to be applied to many pixels.
class PointFunction {
 public:
  PointFunction(const PointOp& op, Rounding rounding)
      : mask_(op.mask),
        grey_(op.grey),
        weights_{op.red, op.green, op.blue},
        scale_(op.scale),
        rounding_(rounding) {
    for (int c = 0; c < 3; ++c) {
      if ((op.mask >> (8 * c) & 1U) == 0) weights_[c] = 0;
      offsets_[c] = -kIntegerShift * weights_[c];
    }
  }

  __device__ Quad<u32> operator()(Quad<u32> quad) const {
    if (!grey_) {
#pragma unroll
      for (int i = 0; i < kQuad; ++i) quad[i] &= mask_;
    } else if (rounding_ == Rounding::kNearest) {
      turn_grey(quad, [](float v) { return __fadd_rn(v, kIntegerShift); });
    } else if (rounding_ == Rounding::kUp) {
      turn_grey(quad, [](float v) { return __fadd_ru(v, kIntegerShift); });
    } else {
      turn_grey(quad, [](float v) { return __fadd_rd(v, kIntegerShift); });
    }
    return quad;
  }

 private:
  /// (2^23 + byte)·w − 2^23·w in one fused step is byte·w, rounded once.
  [[nodiscard]] __device__ float product(u32 pixel, int c) const {
    const float shifted = __uint_as_float(__byte_perm(pixel, kIntegerShiftBits, 0x7440 + c));
    return __fmaf_rn(shifted, weights_[c], offsets_[c]);
  }

  template <class Round>
  __device__ void turn_grey(Quad<u32>& quad, Round round) const {
#pragma unroll
    for (int i = 0; i < kQuad; ++i) {
      const float sum =
          __fadd_rn(__fadd_rn(product(quad[i], 0), product(quad[i], 1)), product(quad[i], 2));
      const float grey = fminf(fmaxf(__fmul_rn(sum, scale_), 0.F), 255.F);
      quad[i] = __byte_perm(__float_as_uint(round(grey)), quad[i], 0x7000);
    }
  }

  u32 mask_;
  bool grey_;
  float weights_[3];
  float offsets_[3]{};
  float scale_;
  Rounding rounding_;
};

}  // namespace gridlens
