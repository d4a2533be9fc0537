// The narrow Gaussian, for banded.cuh.
#pragma once

#include "gpu/filters/common/banded/banded.cuh"
#include "gpu/filters/common/banded/light.cuh"

namespace gridlens::banded {

/// By the distance from the centre.
struct BellCurve {
  static constexpr int kLength = kMostReach + 2;

  __device__ void copy(const BellCurve& other) {
    const unsigned thread = thread_index();
    if (thread >= kLength) return;
    weight[thread] = other.weight[thread];
    beyond[thread] = other.beyond[thread];
  }

  /// The share of the weights that lie in the picture.
  [[nodiscard]] __device__ float inside(int index, int length) const {
    const auto past = [&](int distance) {
      return beyond[min(static_cast<u32>(distance), u32{kMostReach})];
    };
    return 1 - past(index) - past(length - 1 - index);
  }

  float weight[kLength];  ///< Times kWeightScale, and each exactly a half. The last is 0.
  float beyond[kLength];  ///< The share of the weights that lie further out on one side.
};

struct Bell {
  using Pixels = Halves<1>;
  using RowSums = Halves<1>;
  static constexpr bool kFuses = false;

  __device__ static bool reads_original() { return false; }

  template <class Tables>
  __device__ float weight(const Tables& tables, int distance) const {
    return tables.curve.weight[min(distance, BellCurve::kLength - 1)];
  }

  /// What takes both products' scale of weights out of a sum, and a white of 1 / `to_plain`.
  template <bool Inner>
  [[nodiscard]] __device__ float scale(const BellCurve& own, float to_plain, View<const u32> in,
                                       int x, int y) const {
    const float whole = to_plain / (kWeightScale * kWeightScale);
    if (Inner || border != Border::kShrink) return whole;
    return __fdividef(whole, own.inside(x, in.width) * own.inside(y, in.height));
  }

  BellCurve curve;
  Border border;
};

template <bool Opaque>
struct BellOfCodes : Bell {
  static constexpr int kChannels = Planes<Opaque>::kCount;
  struct Tables {
    BellCurve curve;
  };

  [[nodiscard]] __device__ bool reads_original() const { return sharpening != 0; }
  __device__ void fill(Tables& tables) const { tables.curve.copy(curve); }

  __device__ void split(const Tables& /*tables*/, Quad<u32> quad, u32* words) const {
#pragma unroll
    for (int i = 0; i < 2 * kChannels; ++i) {
      words[i] = Planes<Opaque>::pair(quad[i % 2 * 2], quad[i % 2 * 2 + 1], i / 2);
    }
  }

  template <bool Inner>
  __device__ void finish(const Tables& tables, const float (&sums)[kQuad][kChannels],
                         View<const u32> in, Index place, Quad<u32>& quad) const {
    Colour codes[kQuad];
#pragma unroll
    for (int i = 0; i < kQuad; ++i) {
      codes[i] = Planes<Opaque>::codes(
          {sums[i][0], sums[i][1], sums[i][2], sums[i][kChannels - 1]},
          scale<Inner>(tables.curve, Planes<Opaque>::kToPlain, in, place.x + i, place.y));
    }
    if (sharpening == 0) {
#pragma unroll
      for (int i = 0; i < kQuad; ++i) {
        quad[i] = Opaque ? nearest_pixel(codes[i], 255) : nearest_pixel(codes[i]);
      }
      return;
    }
#pragma unroll
    for (int i = 0; i < kQuad; ++i) {
      quad[i] = nearest_pixel(sharpened(codes_of(quad[i]), codes[i], sharpening), quad[i] >> 24);
    }
  }

  float sharpening;
};

template <bool Opaque>
struct BellOfLight : Bell {
  static constexpr int kChannels = Light<Opaque>::kChannels;
  /// As large as lets a row's sum fit a half.
  static constexpr float kWhite = 8;
  struct Tables {
    BellCurve curve;
    Light<Opaque> light;
  };

  __device__ void fill(Tables& tables) const {
    tables.curve.copy(curve);
    tables.light.fill(kWhite);
  }

  __device__ void split(const Tables& tables, Quad<u32> quad, u32* words) const {
    tables.light.template split<Pixels>(quad, words);
  }

  template <bool Inner>
  __device__ void finish(const Tables& tables, const float (&sums)[kQuad][kChannels],
                         View<const u32> in, Index place, Quad<u32>& quad) const {
#pragma unroll
    for (int i = 0; i < kQuad; ++i) {
      quad[i] = Light<Opaque>::pixel(
          sums[i], scale<Inner>(tables.curve, 1 / kWhite, in, place.x + i, place.y));
    }
  }
};

}  // namespace gridlens::banded
