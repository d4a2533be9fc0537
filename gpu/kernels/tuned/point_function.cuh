#pragma once

#include "gpu/kernels/tuned/pixels.cuh"

namespace gridlens {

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
