// The second half of a wide Gaussian, on the tensor cores. It enlarges at least three times, so any
// 16×16 outputs take at most 16×16 of the small picture: one product along each axis.
#pragma once

#include "gpu/filters/common/resampling/shrink.cuh"

namespace gridlens {

struct Enlargement {
  ResampledAxis columns;
  ResampledAxis rows;
  View<const u32> original;
  float sharpening;
  int kept_edge;
};

/// Of the sixteen outputs that one is among.
__device__ inline int first_input(const ResampledAxis& axis, int output, int alignment) {
  return max(axis.first_weighted(output & -kProductSide), 0) & -alignment;
}

/// An output's sixteen weights. What rounding takes from one goes to the next, so that a flat
/// picture stays exactly flat.
__device__ inline void write_band_row(const ResampledAxis& axis, int output, int alignment,
                                      __half* row) {
  constexpr int kTaps = 8;
  const int first = max(axis.first_weighted(output), 0);
  const int count = axis.last_weighted(output) + 1 - first;
  const float offset = axis.offset(output, first);
  float weights[kTaps];
  float sum = 0;
#pragma unroll
  for (int i = 0; i < kTaps; ++i) {
    sum += weights[i] = i < count ? axis.weight(first + i, offset + i) : 0;
  }
  reinterpret_cast<uint4*>(row)[0] = reinterpret_cast<uint4*>(row)[1] = {};
  __half* const taps = row + first - first_input(axis, output, alignment);
  const float scale = __fdividef(kWeightScale, sum);
  float carried = 0;
#pragma unroll
  for (const int i : {3, 4, 2, 5, 1, 6, 0, 7}) {
    if (weights[i] == 0) continue;
    const float wanted = fmaf(weights[i], scale, carried);
    taps[i] = __float2half_rn(wanted);
    carried = wanted - __half2float(__float2half_rn(wanted));
  }
}

/// From a lane's two rows of four small pixels to its two quads of 16×16 outputs.
template <bool Opaque>
__device__ void enlarge_square(Colour (&planes)[2][kQuad], const uint4 (&pixels)[2][2],
                               uint4 across, uint4 down) {
#pragma unroll
  for (int plane = 0; plane < Planes<Opaque>::kCount; ++plane) {
    const auto pair = [&](uint4 both) {
      return __byte_perm(plane < 2 ? both.x : both.y, plane < 2 ? both.z : both.w,
                         plane % 2 == 0 ? 0x5410 : 0x7632);
    };
    Sums halfway[2]{};
    for (int lower = 0; lower < 2; ++lower) {
      multiply_add(halfway[lower], across, {pair(pixels[lower][0]), pair(pixels[lower][1])});
    }
#pragma unroll
    for (int j = 0; j < kQuad; j += 2) {
      Sums sums{};
      multiply_add(sums, down,
                   {two_halves(halfway[0][j], halfway[0][j + 1]),
                    two_halves(halfway[1][j], halfway[1][j + 1])});
      for (int i = 0; i < 4; ++i) planes[i / 2][j + i % 2][plane] = sums[i];
    }
  }
}

template <bool Opaque>
__device__ void store_enlarged(const Output<u32>& out, int x, int y, const Colour (&planes)[kQuad],
                               const Enlargement& how) {
  constexpr float kToPlain = 1 / (kWeightScale * kWeightScale);
  Quad<u32> quad;
  if (how.sharpening == 0) {
#pragma unroll
    for (int j = 0; j < kQuad; ++j) quad[j] = Planes<Opaque>::pixel(planes[j], kToPlain);
  } else {
    quad = load_quad(how.original, x, y);
#pragma unroll
    for (int j = 0; j < kQuad; ++j) {
      quad[j] = nearest_pixel(
          sharpened(codes_of(quad[j]), Planes<Opaque>::codes(planes[j], kToPlain), how.sharpening),
          quad[j] >> 24);
    }
  }
  if (how.kept_edge > 0) keep_edge(quad, how.original, x, y, how.kept_edge);
  out.store(x, y, quad);
}

// Each thread first makes the weights of one of the tile's columns or rows. A warp then walks down
// sixteen columns.
template <bool Opaque>
__global__ void __launch_bounds__(kWarpSize* kTensorWarps, 4)
    enlarge_small(View<const SmallPixel> in, Output<u32> out,
                  const __grid_constant__ Enlargement how) {
  constexpr int kSide = kEnlargedTile.width;
  static_assert(kEnlargedTile.height == kSide && kSide == kTensorWarps * kProductSide);
  auto* const weights = shared_memory<__half[kProductSide]>();
  const Index corner{static_cast<int>(blockIdx.x) * kSide, static_cast<int>(blockIdx.y) * kSide};
  const int thread = threadIdx.y * kWarpSize + threadIdx.x;
  const ResampledAxis axis = thread < kSide ? how.columns : how.rows;
  write_band_row(axis, min((thread < kSide ? corner.x : corner.y) + thread % kSide, axis.to - 1),
                 thread < kSide ? kQuad : 1, weights[thread]);
  __syncthreads();
  const int left = corner.x + threadIdx.y * kProductSide;
  if (left >= out.view.width) return;

  const auto four = [&](int output) {
    return reinterpret_cast<const uint2*>(
        weights[threadIdx.y * kProductSide + output_at(output)])[lane_place()];
  };
  const uint4 across{four(lane_group()).x, four(lane_group() + 8).x, four(lane_group()).y,
                     four(lane_group() + 8).y};
  // What lies past the small picture has no weight, but must be a number.
  const int column =
      min(first_input(how.columns, left, kQuad) + lane_place() * kQuad, (in.width - 1) & -kQuad);
  for (int dy = 0; dy < min(kSide, out.view.height - corner.y); dy += kProductSide) {
    const int first_row = first_input(how.rows, corner.y + dy, 1) + lane_group();
    uint4 pixels[2][2];
#pragma unroll
    for (int i = 0; i < 4; ++i) {
      pixels[i / 2][i % 2] = __ldg(
          reinterpret_cast<const uint4*>(&in(column, min(first_row + i / 2 * 8, in.height - 1))) +
          i % 2);
    }
    const auto two = [&](int output, int term) {
      return reinterpret_cast<const u32*>(weights[kSide + dy + lane_group() + output] +
                                          term)[lane_place()];
    };
    const uint4 down{two(0, 0), two(8, 0), two(0, 8), two(8, 8)};
    Colour planes[2][kQuad]{};
    enlarge_square<Opaque>(planes, pixels, across, down);
#pragma unroll
    for (int lower = 0; lower < 2; ++lower) {
      store_enlarged<Opaque>(out, left + lane_place() * kQuad,
                             corner.y + dy + lower * 8 + lane_group(), planes[lower], how);
    }
  }
}

}  // namespace gridlens
