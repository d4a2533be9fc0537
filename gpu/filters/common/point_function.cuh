#pragma once

#include "gpu/filters/common/quads.cuh"

namespace gridlens {

/// A PointOp, ready to be applied to many pixels.
class PointFunction {
 public:
  PointFunction(const PointOp& op, Rounding rounding)
      : mask_(op.mask), grey_(op.grey), scale_(op.scale), rounding_(rounding) {
    const float weights[] = {op.red, op.green, op.blue};
    for (int c = 0; c < 3; ++c) {
      weights_[c] = (op.mask >> (8 * c) & 1U) != 0 ? weights[c] : 0;
      offsets_[c] = -kIntegerShift * weights_[c];
    }
    plain_ = rounding == Rounding::kNearest && op.scale == 1 && op.red >= 0 && op.green >= 0 &&
             op.blue >= 0 && op.red + op.green + op.blue < 1.001F;
  }

  /// Many quads at once, so that the branches are paid for once.
  template <int Count>
  __device__ void apply(Quad<u32> (&quads)[Count]) const {
    if (!grey_) {
      each_pixel(quads, [&](u32 pixel) { return pixel & mask_; });
    } else if (plain_) {
      each_pixel(quads, [&](u32 pixel) {
        return with_grey(pixel, __fadd_rn(weighted(pixel), kIntegerShift));
      });
    } else if (rounding_ == Rounding::kNearest) {
      each_pixel(quads, [&](u32 pixel) {
        return with_grey(pixel, __fadd_rn(clamped(pixel), kIntegerShift));
      });
    } else if (rounding_ == Rounding::kUp) {
      each_pixel(quads, [&](u32 pixel) {
        return with_grey(pixel, __fadd_ru(clamped(pixel), kIntegerShift));
      });
    } else {
      each_pixel(quads, [&](u32 pixel) {
        return with_grey(pixel, __fadd_rd(clamped(pixel), kIntegerShift));
      });
    }
  }

 private:
  /// (2^23 + byte)·w − 2^23·w in one fused step is byte·w, rounded once.
  [[nodiscard]] __device__ float product(u32 pixel, int c) const {
    const float shifted = __uint_as_float(__byte_perm(pixel, kIntegerShiftBits, 0x7440 + c));
    return __fmaf_rn(shifted, weights_[c], offsets_[c]);
  }

  [[nodiscard]] __device__ float weighted(u32 pixel) const {
    return __fadd_rn(__fadd_rn(product(pixel, 0), product(pixel, 1)), product(pixel, 2));
  }
  [[nodiscard]] __device__ float clamped(u32 pixel) const {
    return fminf(fmaxf(__fmul_rn(weighted(pixel), scale_), 0.F), 255.F);
  }
  __device__ static u32 with_grey(u32 pixel, float shifted) {
    return __byte_perm(__float_as_uint(shifted), pixel, 0x7000);
  }

  template <int Count, class Function>
  __device__ static void each_pixel(Quad<u32> (&quads)[Count], Function function) {
#pragma unroll
    for (int i = 0; i < Count * kQuad; ++i) {
      quads[i / kQuad][i % kQuad] = function(quads[i / kQuad][i % kQuad]);
    }
  }

  u32 mask_;
  bool grey_;
  float weights_[3]{};
  float offsets_[3]{};
  float scale_;
  Rounding rounding_;
  bool plain_ = false;  ///< To nearest, with weights that need neither scale nor clamp.
};

}  // namespace gridlens
