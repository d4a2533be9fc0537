// A Mix's way from 8-bit pixels to linear light, and back.
#pragma once

#include "gpu/core/pixels/conversion.hpp"
#include "gpu/filters/common/banded/numbers.cuh"

namespace gridlens::banded {

/// The channels are colour × alpha, and alpha if it varies.
template <bool Opaque>
struct Light {
  static constexpr int kChannels = Opaque ? 3 : 4;

  /// By the code, with white at the `white` that `fill` is given.
  float decoded[256];

  __device__ void fill(float white) {
    for (unsigned code = thread_index(); code < 256; code += blockDim.y * kWarpSize) {
      decoded[code] = decode_srgb(all(code / 255.F))[0] * white;
    }
  }

  template <class Numbers>
  __device__ void split(Quad<u32> quad, u32* words) const {
#pragma unroll
    for (int c = 0; c < kChannels; ++c) {
      const auto term = [&](int i) {
        const float colour = decoded[c < 3 ? byte_of(quad[i], c) : 255];
        return Opaque ? colour : colour * (code_of(quad[i], 3) * (1.F / 255));
      };
      Numbers::pack(term(0), term(1), term(2), term(3), words + c * Numbers::kWords);
    }
  }

  /// Of sums that `scale` brings to a white of 1.
  __device__ static u32 pixel(const float (&sums)[kChannels], float scale) {
    const float weight = sums[kChannels - 1];
    const float unweighting = weight > 0 ? __fdividef(1, weight) : 0;
    const float gain = Opaque ? scale : unweighting;
    const Colour codes{encoded(sums[0] * gain), encoded(sums[1] * gain), encoded(sums[2] * gain),
                       weight * scale * 255};
    return Opaque ? nearest_pixel(codes, 255) : nearest_pixel(codes);
  }

 private:
  __device__ static float encoded(float light) {
    float power = 0;
    asm("{ lg2.approx.ftz.f32 %0, %1; mul.f32 %0, %0, %2; ex2.approx.ftz.f32 %0, %0; }"
        : "=f"(power)
        : "f"(light), "f"(1 / 2.4F));
    return light > 0.0031308F ? fmaf(power, 255 * 1.055F, -255 * 0.055F) : light * (255 * 12.92F);
  }
};

}  // namespace gridlens::banded
