// A Resampling on the tensor cores, of a tile that is sixteen outputs high. Each of a block's warps
// sums 32 columns of input down, into shared memory, and then sums sixteen columns of output
// across.
#pragma once

#include "gpu/filters/common/resampling/layout.hpp"
#include "gpu/filters/common/tensor.cuh"

namespace gridlens {

/// A pixel of the small picture between the halves of a wide Gaussian: Planes in their plain form,
/// as halves.
using SmallPixel = uint2;

struct TensorAxis {
  /// The inputs of some outputs from `output` on, which is a multiple of sixteen.
  struct Inputs {
    int origin, count;
  };
  [[nodiscard]] __device__ Inputs inputs(int output, int outputs) const {
    const int origin = band.axis.first_tap(output) & -band.alignment;
    return {origin,
            max(band.axis.last_tap(min(output + outputs, band.axis.to) - 1) + 1 - origin, 0)};
  }

  /// A slice's share of so many steps.
  struct Steps {
    int first, end;
  };
  [[nodiscard]] __device__ Steps share(int steps, int slice) const {
    if (slices == 1) return {0, steps};
    return {steps * slice / slices, steps * (slice + 1) / slices};
  }

  /// A lane's four of each sixteen weights. Outputs past the end repeat the last one.
  [[nodiscard]] __device__ const uint2* weights_of(int output) const {
    return reinterpret_cast<const uint2*>(weights +
                                          i64{min(output, band.axis.to - 1)} * band.pitch) +
           lane_place();
  }

  [[nodiscard]] __device__ int stand_in(int input) const {
    return border_index(input, band.axis.from, band.axis.border);
  }

  Band band;
  const __half* weights;
  int slices;
};

/// One plane of a block's sums down the columns.
using Halfway = __half[kProductSide][kHalfwayPitch];

/// A warp's sums down 32 columns.
template <bool Opaque>
class ColumnSummer {
 public:
  /// The steps are of sixteen rows each, from `corner` down, for the outputs from `top` on.
  __device__ void sum(View<const u32> in, const TensorAxis& columns, const TensorAxis& rows,
                      Index corner, TensorAxis::Steps steps, int top) {
    const int x = corner.x + lane_group() * kQuad;
    const bool columns_inside = corner.x >= 0 && corner.x + kWarpSize <= in.width;
    const uint2* const upper = rows.weights_of(top + lane_group());
    const uint2* const lower = rows.weights_of(top + lane_group() + 8);
    for (int step = steps.first; step < steps.end; step += kStepsInFlight) {
      const int count = min(steps.end - step, kStepsInFlight);
      const int first_row = corner.y + step * kProductSide;
      const int y = first_row + lane_place() * kQuad;
      uint4 quads[kStepsInFlight][kQuad];
      const auto each_quad = [&](auto load) {
#pragma unroll
        for (int s = 0; s < kStepsInFlight; ++s) {
          if (s >= count) break;
#pragma unroll
          for (int i = 0; i < kQuad; ++i) quads[s][i] = load(s * kProductSide + i);
        }
      };
      const auto quad_at = [](const u32* first) {
        return __ldg(reinterpret_cast<const uint4*>(first));
      };
      if (columns_inside && first_row >= 0 && first_row + count * kProductSide <= in.height) {
        each_quad([&, first = &in(x, y)](int dy) { return quad_at(first + dy * in.pitch); });
      } else {
        const int column[]{columns.stand_in(x), columns.stand_in(x + 1), columns.stand_in(x + 2),
                           columns.stand_in(x + 3)};
        each_quad([&](int dy) {
          const int row = rows.stand_in(y + dy);
          if (columns_inside) return row == kOutside ? uint4{} : quad_at(&in(x, row));
          const auto at = [&](int j) {
            return row == kOutside || column[j] == kOutside ? 0 : __ldg(&in(column[j], row));
          };
          return uint4{at(0), at(1), at(2), at(3)};
        });
      }
      uint4 weights[kStepsInFlight];
#pragma unroll
      for (int s = 0; s < kStepsInFlight; ++s) {
        const int place = (step + min(s, count - 1)) * 4;
        const uint2 a = __ldg(upper + place);
        const uint2 b = __ldg(lower + place);
        weights[s] = {a.x, b.x, a.y, b.y};
      }
#pragma unroll
      for (int s = 0; s < kStepsInFlight; ++s) {
        if (s < count) add(quads[s], weights[s]);
      }
    }
  }

  __device__ void store(Halfway* halfway, int left) const {
#pragma unroll
    for (int i = 0; i < 2 * kPlanes; ++i) {
      const int plane = i / 2;
      const int lower = i % 2;
      const auto pair = [&](int quad, int j) {
        return two_halves(sums_[j][plane][2 * lower + quad], sums_[j + 1][plane][2 * lower + quad]);
      };
      *reinterpret_cast<uint4*>(
          &halfway[plane][lower * 8 + lane_group()][left + lane_place() * 8]) = {
          pair(0, 0), pair(0, 2), pair(1, 0), pair(1, 2)};
    }
  }

 private:
  static constexpr int kPlanes = Planes<Opaque>::kCount;
  static constexpr int kStepsInFlight = Opaque ? 3 : 2;

  /// Each of a quad's pixels is in a product of its own.
  __device__ void add(const uint4 (&quads)[kQuad], uint4 weights) {
#pragma unroll
    for (int i = 0; i < kQuad * kPlanes; ++i) {
      const int j = i / kPlanes;
      const auto pixel = [&](int row) {
        return std::array{quads[row].x, quads[row].y, quads[row].z, quads[row].w}[j];
      };
      const auto pair = [&](int row) {
        return Planes<Opaque>::pair(pixel(row), pixel(row + 1), i % kPlanes);
      };
      multiply_add(sums_[j][i % kPlanes], weights, {pair(0), pair(2)});
    }
  }

  Sums sums_[kQuad][kPlanes]{};
};

/// Adds some of their terms to the sixteen columns from `left` on. Their first term is at `offset`
/// in `halfway`.
template <int Count>
__device__ void sum_across(Sums (&sums)[2][Count], const Halfway* halfway, int offset,
                           const TensorAxis& columns, int left, TensorAxis::Steps terms) {
  const uint2* const weights[]{columns.weights_of(left + output_at(lane_group())),
                               columns.weights_of(left + output_at(lane_group() + 8))};
  constexpr int kInFlight = 4;
  for (int first = terms.first; first < terms.end; first += kInFlight * kProductSide) {
    uint2 band[kInFlight][2];
#pragma unroll
    for (int i = 0; i < 2 * kInFlight; ++i)
      band[i / 2][i % 2] =
          __ldg(weights[i % 2] +
                min(first + i / 2 * kProductSide, (terms.end - 1) & -kProductSide) / kQuad);
#pragma unroll
    for (int i = 0; i < kInFlight * Count; ++i) {
      const int term = first + i / Count * kProductSide;
      if (term >= terms.end) break;
      const auto row = [&](int y) {
        return *reinterpret_cast<const uint2*>(
            &halfway[i % Count][y + lane_group()][offset + term + lane_place() * kQuad]);
      };
      const uint4 rows{row(0).x, row(8).x, row(0).y, row(8).y};
      multiply_add(sums[0][i % Count], rows, band[i / Count][0]);
      multiply_add(sums[1][i % Count], rows, band[i / Count][1]);
    }
  }
}

/// Calls use(sum, its number).
template <int Count, class Use>
__device__ void each_sum(Sums (&sums)[2][Count], Use use) {
#pragma unroll
  for (int i = 0; i < 2 * Count * 4; ++i) use(sums[i / 4 % 2][i / 8][i % 4], i);
}

/// Adds a slice's sums to its tile's totals, as integers, whose order makes no difference. It
/// returns true, with the totals in place of the sums, in the warp that is the last.
template <int Count>
__device__ bool add_to_totals(Sums (&sums)[2][Count], float to_integer, i32* totals, int slices) {
  i32* const own = totals + threadIdx.x;
  each_sum(sums, [&](float sum, int i) {
    atomicAdd(own + i * kWarpSize, __float2int_rn(sum * to_integer));
  });
  __threadfence();
  __syncwarp();
  const bool last =
      threadIdx.x == 0 && atomicAdd(totals + ResamplingLayout::kTotalWords - 1, 1) == slices - 1;
  if (__ballot_sync(kAllLanes, last) == 0) return false;
  __threadfence();
  each_sum(sums, [&](float& sum, int i) {
    sum = static_cast<float>(__ldcg(own + i * kWarpSize)) * (1 / to_integer);
  });
  return true;
}

struct TensorResult {
  template <bool Opaque>
  __device__ void store(int x, int y, const Colour (&planes)[kQuad], float to_plain) const {
    if (small.data == nullptr) {
      const auto pixel = [&](int j) { return Planes<Opaque>::pixel(planes[j], to_plain); };
      out.store(x, y, {{pixel(0), pixel(1), pixel(2), pixel(3)}});
    } else if (small.contains(x, y)) {
      const auto word = [&](int j, int plane) {
        return two_halves(planes[j][plane] * to_plain, planes[j][plane + 1] * to_plain);
      };
#pragma unroll
      for (int j = 0; j < kQuad; j += 2)
        *reinterpret_cast<uint4*>(&small(x + j, y)) = {word(j, 0), word(j, 2), word(j + 1, 0),
                                                       word(j + 1, 2)};
    }
  }

  Output<u32> out;
  View<SmallPixel> small;  ///< Where set, it is written in place of `out`.
  i32* totals;             ///< Of each tile that several blocks share.
};

// A tile takes several rounds of input, or is shared among blocks, only if it is sixteen outputs
// wide.
template <bool Opaque>
__global__ void __launch_bounds__(kWarpSize* kTensorWarps, 2)
    resample_tuned(View<const u32> in, const __grid_constant__ TensorResult result,
                   const __grid_constant__ TensorAxis columns,
                   const __grid_constant__ TensorAxis rows, int tile_width, int rows_ahead) {
  constexpr int kPlanes = Planes<Opaque>::kCount;
  constexpr float kToPlain = Planes<Opaque>::kToPlain / (kWeightScale * kWeightScale);
  auto* const halfway = shared_memory<Halfway>();
  const int slices = columns.slices * rows.slices;
  Index tile{static_cast<int>(blockIdx.x), static_cast<int>(blockIdx.y)};
  if (slices > 1) tile = {tile.x / columns.slices, tile.y / rows.slices};
  const int top = tile.y * kProductSide;
  const int left = tile.x * tile_width + threadIdx.y * kProductSide;
  const bool has_outputs =
      static_cast<int>(threadIdx.y) * kProductSide < tile_width && left < columns.band.axis.to;
  const auto across = columns.inputs(tile.x * tile_width, tile_width);
  const auto down = rows.inputs(top, kProductSide);
  const auto rounds =
      columns.share(ceil_div(across.count, kRoundColumns), blockIdx.x - tile.x * columns.slices);
  const auto steps =
      rows.share(ceil_div(down.count, kProductSide), blockIdx.y - tile.y * rows.slices);

  // Blocks run from the top down, and each fetches the input of one that is yet to start.
  if (rows_ahead > 0) {
    const int later = rows.band.axis.last_weighted(top + rows_ahead - 1);
    const int count = rows.band.axis.last_weighted(top + rows_ahead + kProductSide - 1) - later;
    for (int i = threadIdx.x; i < count; i += kWarpSize)
      prefetch(in, across.origin + threadIdx.y * kWarpSize, later + 1 + i);
  }

  // From round to round the sums wait in shared memory, as summing down needs all the registers.

  auto* const carried = reinterpret_cast<float (*)[kWarpSize]>(halfway + kPlanes);
  Sums sums[2][kPlanes];  // Of eight columns each.
  int round = rounds.first;
  do {
    const int first = round * kRoundColumns;
    const int end = round < rounds.end ? first + kRoundColumns : first;
    const int own_first = first + threadIdx.y * kWarpSize;
    ColumnSummer<Opaque> summer;
    if (own_first < min(end, across.count))
      summer.sum(in, columns, rows, {across.origin + own_first, down.origin}, steps, top);
    if (round > rounds.first) __syncthreads();
    summer.store(halfway, threadIdx.y * kWarpSize);
    __syncthreads();
    each_sum(sums, [&](float& sum, int i) {
      sum = round > rounds.first && has_outputs ? carried[i][threadIdx.x] : 0;
    });
    if (!has_outputs) continue;
    const auto own = columns.inputs(left, kProductSide);
    sum_across(sums, halfway, own.origin - across.origin - first, columns, left,
               {first, min(own.count, end)});
    if (round + 1 < rounds.end)
      each_sum(sums, [&](float sum, int i) { carried[i][threadIdx.x] = sum; });
  } while (++round < rounds.end);

  if (!has_outputs) return;
  const i64 index = tile.y * ceil_div(columns.band.axis.to, kProductSide) + tile.x;
  if (slices > 1 && !add_to_totals(sums, kToPlain * 0x1p28F,
                                   result.totals + index * ResamplingLayout::kTotalWords, slices))
    return;
#pragma unroll
  for (int lower = 0; lower < 2; ++lower) {
    Colour planes[kQuad]{};
#pragma unroll
    for (int j = 0; j < kQuad * kPlanes; ++j)
      planes[j % kQuad][j / kQuad] = sums[j % kQuad / 2][j / kQuad][2 * lower + j % 2];
    result.store<Opaque>(left + lane_place() * kQuad, top + lower * 8 + lane_group(), planes,
                         kToPlain);
  }
}

}  // namespace gridlens
