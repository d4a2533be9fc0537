// A Resampling on the tensor cores. A warp computes 32×16 outputs. It takes their inputs 32 columns
// at a time, multiplies those by the rows' weights on the way down, and that product by the
// columns' weights.
#pragma once

#include "gpu/filters/common/resampling/layout.hpp"
#include "gpu/filters/common/tensor.cuh"

namespace gridlens {

/// A pixel of the small picture between the halves of a wide Gaussian: Planes in their plain form.
using SmallPixel = uint2;

struct TensorAxis {
  /// A warp's share of a tile's band: the steps from `first` to `end`, of `size` inputs each.
  struct Steps {
    int origin, first, end;
  };

  [[nodiscard]] __device__ Steps steps(int output, int size, int slice) const {
    const int origin = band.start(output);
    const int count = max(
        ceil_div(band.axis.last_tap(min(output + size, band.axis.to) - 1) + 1 - origin, size), 0);
    if (slices == 1) return {origin, 0, count};
    return {origin, static_cast<int>(i64{count} * slice / slices),
            static_cast<int>(i64{count} * (slice + 1) / slices)};
  }

  /// Outputs past the end repeat the last one.
  template <class Words>
  [[nodiscard]] __device__ Words weights_at(int output, int input) const {
    return __ldg(reinterpret_cast<const Words*>(
        weights + i64{min(output, band.axis.to - 1)} * band.pitch + input));
  }

  [[nodiscard]] __device__ int stand_in(int input) const {
    return border_index(input, band.axis.from, band.axis.border);
  }

  Band band;
  const __half* weights;
  int slices;
};

struct TensorResult {
  Output<u32> out;
  View<SmallPixel> small;  ///< Where set, it is written in place of `out`.
  View<const u32> original;
  int kept_edge;
  i32* totals;  ///< Of each tile that several warps share.
};

/// A lane's 4×4 of the 32×16 inputs of a step, and its weights for those rows.
template <class Pixel>
struct TensorStep {
  __device__ void load(View<const Pixel> in, const TensorAxis& columns, const TensorAxis& rows,
                       Index corner, int output_row, int first_weight) {
    const int x = corner.x + lane_group() * kQuad;
    const int y = corner.y + lane_place() * kQuad;
    if (in.contains(corner.x, corner.y) &&
        in.contains(corner.x + kWarpTile.width - 1, corner.y + kWarpTile.height - 1)) {
#pragma unroll
      for (int i = 0; i < kQuad; ++i) load_whole(&in(x, y + i), pixels[i]);
    } else {
      int column[kQuad];
#pragma unroll
      for (int j = 0; j < kQuad; ++j) column[j] = columns.stand_in(x + j);
#pragma unroll
      for (int i = 0; i < kQuad; ++i) {
        const int row = rows.stand_in(y + i);
#pragma unroll
        for (int j = 0; j < kQuad; ++j)
          pixels[i][j] =
              row == kOutside || column[j] == kOutside ? Pixel{} : __ldg(&in(column[j], row));
      }
    }
    const auto upper =
        rows.weights_at<uint2>(output_row + lane_group(), first_weight + lane_place() * kQuad);
    const auto lower =
        rows.weights_at<uint2>(output_row + lane_group() + 8, first_weight + lane_place() * kQuad);
    weights = {upper.x, lower.x, upper.y, lower.y};
  }

  /// One plane of a column's four rows.
  template <bool Opaque>
  [[nodiscard]] __device__ uint2 column(int j, int plane) const {
    const auto pair = [&](int i) {
      if constexpr (std::is_same_v<Pixel, u32>) {
        return Planes<Opaque>::pair(pixels[i][j], pixels[i + 1][j], plane);
      } else {
        const auto word = [&](Pixel p) { return plane < 2 ? p.x : p.y; };
        return __byte_perm(word(pixels[i][j]), word(pixels[i + 1][j]),
                           plane % 2 == 0 ? 0x5410 : 0x7632);
      }
    };
    return {pair(0), pair(2)};
  }

  Pixel pixels[kQuad][kQuad];
  uint4 weights;

 private:
  __device__ static void load_whole(const Pixel* first, Pixel (&quad)[kQuad]) {
    const uint4 a = __ldg(reinterpret_cast<const uint4*>(first));
    if constexpr (std::is_same_v<Pixel, u32>) {
      quad[0] = a.x, quad[1] = a.y, quad[2] = a.z, quad[3] = a.w;
    } else {
      const uint4 b = __ldg(reinterpret_cast<const uint4*>(first) + 1);
      quad[0] = {a.x, a.y}, quad[1] = {a.z, a.w}, quad[2] = {b.x, b.y}, quad[3] = {b.z, b.w};
    }
  }
};

/// Adds a slice's sums to its tile's totals, as integers, whose order makes no difference. It
/// returns true, with the totals in place of the sums, in the warp that is the last.
template <int Count>
__device__ bool add_to_totals(Sums (&sums)[kQuad][Count], float to_integer, i32* totals,
                              int slices) {
  const auto each = [&](auto use) {
#pragma unroll
    for (int i = 0; i < kQuad * Count * 4; ++i)
      use(sums[i / 4 % kQuad][i / 4 / kQuad][i % 4], totals + i * kWarpSize + threadIdx.x);
  };
  each([&](float sum, i32* total) {
    if (sum != 0) atomicAdd(total, __float2int_rn(sum * to_integer));
  });
  __threadfence();
  __syncwarp();
  const bool last =
      threadIdx.x == 0 && atomicAdd(totals + ResamplingLayout::kTotalWords - 1, 1) == slices - 1;
  if (__ballot_sync(kAllLanes, last) == 0) return false;
  __threadfence();
  each([&](float& sum, const i32* total) {
    sum = static_cast<float>(__ldcg(total)) * (1 / to_integer);
  });
  return true;
}

template <bool Opaque>
__device__ void store_quad(const Colour (&planes)[kQuad], float to_plain, int x, int y,
                           const TensorResult& result) {
  if (result.small.data != nullptr) {
    if (!result.small.contains(x, y)) return;
    const auto word = [&](int j, int plane) {
      return two_halves(planes[j][plane] * to_plain, planes[j][plane + 1] * to_plain);
    };
#pragma unroll
    for (int j = 0; j < kQuad; j += 2)
      *reinterpret_cast<uint4*>(&result.small(x + j, y)) = {word(j, 0), word(j, 2), word(j + 1, 0),
                                                            word(j + 1, 2)};
    return;
  }
  Quad<u32> quad;
#pragma unroll
  for (int j = 0; j < kQuad; ++j) quad[j] = Planes<Opaque>::pixel(planes[j], to_plain);
  if (result.kept_edge > 0) keep_edge(quad, result.original, x, y, result.kept_edge);
  result.out.store(x, y, quad);
}

template <class Pixel, bool Opaque>
__global__ void __launch_bounds__(kWarpSize* kTileWarps)
    resample_tuned(View<const Pixel> in, const __grid_constant__ TensorResult result,
                   const __grid_constant__ TensorAxis columns,
                   const __grid_constant__ TensorAxis rows) {
  constexpr int kPlanes = Planes<Opaque>::kCount;
  constexpr float kToPlain =
      (std::is_same_v<Pixel, u32> ? Planes<Opaque>::kToPlain : 1) / (kWeightScale * kWeightScale);
  const Size tiles =
      tiles_over({columns.band.axis.to, rows.band.axis.to}, {kWarpTile.width, kWarpTile.height});
  const int warp_row = blockIdx.y * kTileWarps + threadIdx.y;
  const Index tile{static_cast<int>(blockIdx.x) / columns.slices, warp_row / rows.slices};
  if (tile.y >= tiles.height) return;
  const int left = tile.x * kWarpTile.width;
  const int top = tile.y * kWarpTile.height;
  const auto across = columns.steps(left, kWarpTile.width, blockIdx.x % columns.slices);
  const auto down = rows.steps(top, kWarpTile.height, warp_row % rows.slices);

  // The next step's loads are in flight while one is multiplied.
  TensorStep<Pixel> next;
  const auto load = [&](int i, int j) {
    next.load(in, columns, rows,
              {across.origin + i * kWarpTile.width, down.origin + j * kWarpTile.height}, top,
              j * kWarpTile.height);
  };
  Sums sums[kQuad][kPlanes]{};  // Of eight columns each.
  const bool any = across.first < across.end && down.first < down.end;
  if (any) load(across.first, down.first);
  for (int i = across.first; any && i < across.end; ++i) {
    uint4 weights[kQuad];
#pragma unroll
    for (int n = 0; n < kQuad; ++n) {
      weights[n] =
          columns.weights_at<uint4>(left + n / 2 * 16 + output_at(n % 2 * 8 + lane_group()),
                                    i * kWarpTile.width + lane_place() * 8);
    }
    Sums halfway[kQuad][kPlanes]{};  // Of every fourth column.
    for (int j = down.first; j < down.end; ++j) {
      uint2 terms[kQuad][kPlanes];
#pragma unroll
      for (int k = 0; k < kQuad * kPlanes; ++k)
        terms[k / kPlanes][k % kPlanes] = next.template column<Opaque>(k / kPlanes, k % kPlanes);
      const uint4 row_weights = next.weights;
      const bool wraps = j + 1 == down.end;
      if (!wraps || i + 1 < across.end) load(wraps ? i + 1 : i, wraps ? down.first : j + 1);
#pragma unroll
      for (int k = 0; k < kQuad * kPlanes; ++k)
        multiply_add(halfway[k / kPlanes][k % kPlanes], row_weights,
                     terms[k / kPlanes][k % kPlanes]);
    }
    // A lane has two quads of the columns, and each is the terms of one product.
#pragma unroll
    for (int k = 0; k < 2 * kPlanes; ++k) {
      const int quad = k / kPlanes;
      const int plane = k % kPlanes;
      const auto pair = [&](int j, int sum) {
        return two_halves(halfway[j][plane][sum], halfway[j + 1][plane][sum]);
      };
      const uint4 terms{pair(0, quad), pair(0, quad + 2), pair(2, quad), pair(2, quad + 2)};
#pragma unroll
      for (int n = 0; n < kQuad; ++n)
        multiply_add(
            sums[n][plane], terms,
            quad == 0 ? uint2{weights[n].x, weights[n].y} : uint2{weights[n].z, weights[n].w});
    }
  }

  const int slices = columns.slices * rows.slices;
  if (slices > 1 && !add_to_totals(sums, kToPlain * 0x1p28F,
                                   result.totals + i64{tile.y * tiles.width + tile.x} *
                                                       ResamplingLayout::kTotalWords,
                                   slices))
    return;
#pragma unroll
  for (int k = 0; k < 4; ++k) {
    Colour planes[kQuad]{};
#pragma unroll
    for (int j = 0; j < kQuad * kPlanes; ++j)
      planes[j % kQuad][j / kQuad] = sums[k % 2 * 2 + j % kQuad / 2][j / kQuad][k / 2 * 2 + j % 2];
    store_quad<Opaque>(planes, kToPlain, left + k % 2 * 16 + lane_place() * kQuad,
                       top + k / 2 * 8 + lane_group(), result);
  }
}

}  // namespace gridlens
