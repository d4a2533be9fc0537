// The box blur of a small radius, for banded.cuh.
#pragma once

#include "gpu/filters/blur/blur.hpp"
#include "gpu/filters/common/banded/banded.cuh"
#include "gpu/filters/common/banded/light.cuh"
#include "gpu/filters/common/dividers.cuh"

namespace gridlens::banded {

struct Box {
  static constexpr bool kFuses = true;

  __device__ static bool reads_original() { return false; }

  template <class Tables>
  __device__ u32 weight(const Tables& /*tables*/, int distance) const {
    return distance <= radius ? 1 : 0;
  }

  /// The pixels in a window.
  template <bool Inner>
  [[nodiscard]] __device__ int count(View<const u32> in, int x, int y) const {
    const Border counted = Inner ? Border::kZero : border;
    return filters::blur::window_count(x, radius, in.width, counted) *
           filters::blur::window_count(y, radius, in.height, counted);
  }

  int radius;
  Border border;
};

/// In whole numbers. The channels are colour × alpha, and alpha if it varies.
template <bool Opaque>
struct BoxOfCodes : Box {
  using Pixels = Bytes<Opaque ? 1 : 2>;
  using RowSums = Bytes<Opaque ? 2 : 3>;
  static constexpr int kChannels = Opaque ? 3 : 4;
  struct Tables {};

  __device__ void fill(Tables& /*tables*/) const {}

  __device__ void split(const Tables& /*tables*/, Quad<u32> quad, u32* words) const {
    if constexpr (Opaque) {
      Bytes<3>::pack(quad[0], quad[1], quad[2], quad[3], words);
    } else {
      // One multiplication weights two channels, with a 1 in alpha's place.
#pragma unroll
      for (int odd = 0; odd < 2; ++odd) {
        const auto two = [&](int i) {
          return __byte_perm(quad[i], 0x0100, odd == 0 ? 0x4240 : 0x4541) * (quad[i] >> 24);
        };
        u32 bytes[4];
        Bytes<4>::pack(two(0), two(1), two(2), two(3), bytes);
#pragma unroll
        for (int i = 0; i < 4; ++i) words[2 * odd + i / 2 * 4 + i % 2] = bytes[i];
      }
    }
  }

  template <bool Inner>
  __device__ void finish(const Tables& /*tables*/, const u32 (&sums)[kQuad][kChannels],
                         View<const u32> in, Index place, Quad<u32>& quad) const {
#pragma unroll
    for (int i = 0; i < kQuad; ++i) {
      if constexpr (!Inner) {
        quad[i] = mean_pixel<3, Opaque>(
            sums[i], SmallDivider(count<false>(in, place.x + i, place.y), rule), rule);
      } else if constexpr (Opaque) {
        quad[i] = mean_colour<3>(sums[i], by_area);
      } else {
        const NearestDivider by_weight(max(sums[i][3], 1U));
        quad[i] = pixel_of(by_weight(sums[i][0]), by_weight(sums[i][1]), by_weight(sums[i][2]),
                           by_area(sums[i][3]) << 24);
      }
    }
  }

  RoundingRule rule;
  OddNearestDivider by_area;
};

template <bool Opaque>
struct BoxOfLight : Box {
  using Pixels = Halves<2>;
  using RowSums = Halves<2>;
  using Tables = Light<Opaque>;
  static constexpr int kChannels = Tables::kChannels;
  static constexpr bool kFuses = false;
  /// As large as lets a row's sum fit a half, so that the darkest keep their bits.
  static constexpr float kWhite = 1024;

  __device__ void fill(Tables& light) const { light.fill(kWhite); }

  __device__ void split(const Tables& light, Quad<u32> quad, u32* words) const {
    light.template split<Pixels>(quad, words);
  }

  template <bool Inner>
  __device__ void finish(const Tables& /*light*/, const float (&sums)[kQuad][kChannels],
                         View<const u32> in, Index place, Quad<u32>& quad) const {
#pragma unroll
    for (int i = 0; i < kQuad; ++i) {
      quad[i] = Tables::pixel(
          sums[i], approximate_reciprocal(kWhite * count<Inner>(in, place.x + i, place.y)));
    }
  }
};

}  // namespace gridlens::banded
