// A Resampling on the tensor cores, of a tile that is sixteen outputs high. Each of a block's warps
// sums 32 columns of input down, into shared memory, and then sums sixteen columns of output
// across.
#pragma once

#include "gpu/filters/common/register_limit.cuh"
#include "gpu/filters/common/resampling/layout.hpp"
#include "gpu/filters/common/tensor.cuh"

namespace gridlens {

/// A pixel of the small picture between the halves of a wide Gaussian: Planes in their plain form,
/// as halves.
using SmallPixel = uint2;

/// Some of the steps of a loop.
struct StepRange {
  int first;
  int end;
};

/// A Band, with its table.
struct TensorAxis {
  /// Of some outputs from `output` on, which is a multiple of sixteen.
  [[nodiscard]] __device__ Inputs inputs_of(int output, int outputs) const {
    return {__ldg(&inputs[min(output, to - 1) >> 4].origin),
            __ldg(&inputs[(min(output + outputs, to) - 1) >> 4].end)};
  }

  /// A slice's share of the steps of that size which some inputs take.
  template <bool Sliced>
  [[nodiscard]] __device__ StepRange share(Inputs all, u32 size, u32 slice) const {
    const u32 steps = (max(all.end - all.origin, 0) + size - 1) / size;
    if constexpr (!Sliced) return {0, static_cast<int>(steps)};
    return {static_cast<int>(steps * slice / slices),
            static_cast<int>(steps * (slice + 1) / slices)};
  }

  /// A lane's four of each sixteen weights. Outputs past the end repeat the last one.
  [[nodiscard]] __device__ const uint2* weights_of(int output) const {
    return reinterpret_cast<const uint2*>(weights + i64{min(output, to - 1)} * pitch) +
           lane_place();
  }

  [[nodiscard]] __device__ int stand_in(int input) const {
    return border_index(input, from, border);
  }

  const __half* weights;
  const Inputs* inputs;
  int pitch;
  int from;
  int to;
  Border border;
  int slices;
};

/// The weights of a step. Past the last they are zeros: doing such a step for nothing costs less
/// than a branch that would hold the loads back.
__device__ inline uint2 weights_or_zeros(const uint2* weights, int step, int end) {
  return step < end ? __ldg(weights + step * 4) : uint2{};
}

/// One plane of a block's sums down the columns.
using Halfway = __half[kProductSide][kHalfwayPitch];

/// A warp's sums down 32 columns.
template <bool Opaque>
class ColumnSummer {
 public:
  /// The steps are of sixteen rows each, from `corner` down, for the outputs from `top` on.
  __device__ void sum(View<const u32> in, const TensorAxis& columns, const TensorAxis& rows,
                      Index corner, StepRange steps, int top) {
    const uint2* const upper = rows.weights_of(top + lane_group());
    const auto to_lower = static_cast<int>(rows.weights_of(top + lane_group() + 8) - upper);
    for (int step = steps.first; step < steps.end; step += kStepsInFlight) {
      uint4 weights[kStepsInFlight];
#pragma unroll
      for (int s = 0; s < kStepsInFlight; ++s) {
        const uint2 a = weights_or_zeros(upper, step + s, steps.end);
        const uint2 b = weights_or_zeros(upper + to_lower, step + s, steps.end);
        weights[s] = {a.x, b.x, a.y, b.y};
      }
      uint4 quads[kStepsInFlight][kQuad];
      load(quads, in, columns, rows, {corner.x, corner.y + step * kProductSide},
           min(steps.end - step, kStepsInFlight));
#pragma unroll
      for (int s = 0; s < kStepsInFlight; ++s) {
        add(quads[s], weights[s]);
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
  static constexpr int kStepsInFlight = Opaque ? 2 : 1;

  /// A lane's four rows of each of `count` steps. Further steps are zeros.
  __device__ static void load(uint4 (&quads)[kStepsInFlight][kQuad], View<const u32> in,
                              const TensorAxis& columns, const TensorAxis& rows, Index corner,
                              int count) {
    in.pitch = here(in.pitch);
    const int x = here(corner.x) + lane_group() * kQuad;
    const int y = corner.y + lane_place() * kQuad;
    const bool columns_inside = corner.x >= 0 && corner.x + kWarpSize <= in.width;
    const auto each_quad = [&](auto quad_below) {
#pragma unroll
      for (int i = 0; i < kStepsInFlight * kQuad; ++i) {
        quads[i / kQuad][i % kQuad] =
            i / kQuad < count ? quad_below(i / kQuad * kProductSide + i % kQuad) : uint4{};
      }
    };
    const auto quad_at = [](const u32* first) {
      return __ldg(reinterpret_cast<const uint4*>(first));
    };
    if (columns_inside && corner.y >= 0 && corner.y + count * kProductSide <= in.height) {
      each_quad([&, first = &in(x, y)](int dy) { return quad_at(first + dy * in.pitch); });
    } else {
      const int column[]{columns.stand_in(x), columns.stand_in(x + 1), columns.stand_in(x + 2),
                         columns.stand_in(x + 3)};
      // Each lane works out two rows' places for the whole warp.
      const int near = rows.stand_in(corner.y + threadIdx.x);
      const int far = rows.stand_in(corner.y + threadIdx.x + kWarpSize);
      each_quad([&](int dy) {
        const int row =
            __shfl_sync(kAllLanes, dy < kWarpSize ? near : far, lane_place() * kQuad + dy);
        if (columns_inside) return row == kOutside ? uint4{} : quad_at(&in(x, row));
        const auto at = [&](int j) {
          return row == kOutside || column[j] == kOutside ? 0 : __ldg(&in(column[j], row));
        };
        return uint4{at(0), at(1), at(2), at(3)};
      });
    }
  }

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

/// Adds some steps of sixteen terms to the sixteen columns from `left` on. Their first term is at
/// `offset` in `halfway`.
template <int Count>
__device__ void add_terms_across(Sums (&sums)[2][Count], const Halfway* halfway, int offset,
                                 const TensorAxis& columns, int left, StepRange steps) {
  const uint2* const weights[]{columns.weights_of(left + output_at(lane_group())),
                               columns.weights_of(left + output_at(lane_group() + 8))};
  constexpr int kInFlight = 3;
  for (int first = steps.first; first < steps.end; first += kInFlight) {
    uint2 band[kInFlight][2];
#pragma unroll
    for (int i = 0; i < 2 * kInFlight; ++i) {
      band[i / 2][i % 2] = weights_or_zeros(weights[i % 2], first + i / 2, steps.end);
    }
#pragma unroll
    for (int i = 0; i < kInFlight * Count; ++i) {
      const int column =
          offset + min(first + i / Count, steps.end - 1) * kProductSide + lane_place() * kQuad;
      const auto row = [&](int y) {
        return *reinterpret_cast<const uint2*>(&halfway[i % Count][y + lane_group()][column]);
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
      for (int j = 0; j < kQuad; j += 2) {
        *reinterpret_cast<uint4*>(&small(x + j, y)) = {word(j, 0), word(j, 2), word(j + 1, 0),
                                                       word(j + 1, 2)};
      }
    }
  }

  Output<u32> out;
  View<SmallPixel> small;  ///< Where set, it is written in place of `out`.
  i32* totals;             ///< Of each tile that several blocks share.
};

// Only a `Narrow` tile, of sixteen outputs, can take several rounds of input, or be shared among
// blocks.
template <bool Opaque, bool Narrow>
__global__ void __launch_bounds__(kWarpSize* kTensorWarps, kCompiledMajor < 9 ? 1 : 2)
    resample_tuned(View<const u32> in, TensorResult result, TensorAxis columns, TensorAxis rows,
                   int tile_width) {
  constexpr int kPlanes = Planes<Opaque>::kCount;
  constexpr float kToPlain = Planes<Opaque>::kToPlain / (kWeightScale * kWeightScale);
  auto* const halfway = shared_memory<Halfway>();
  const Index tile{static_cast<int>(Narrow ? blockIdx.x / columns.slices : blockIdx.x),
                   static_cast<int>(Narrow ? blockIdx.y / rows.slices : blockIdx.y)};
  const int top = tile.y * kProductSide;
  const int left = tile.x * tile_width + threadIdx.y * kProductSide;
  const bool has_outputs =
      static_cast<int>(threadIdx.y) * kProductSide < tile_width && left < columns.to;
  const Inputs across = columns.inputs_of(tile.x * tile_width, tile_width);

  const Inputs down = rows.inputs_of(top, kProductSide);
  const int round_columns = blockDim.y * kWarpSize;
  const StepRange rounds =
      Narrow ? columns.share<true>(across, round_columns, blockIdx.x % columns.slices)
             : StepRange{0, 1};
  const StepRange steps = rows.share<Narrow>(down, kProductSide, blockIdx.y - tile.y * rows.slices);

  // From round to round the sums wait in shared memory, as summing down needs all the registers.
  auto* const carried = reinterpret_cast<float (*)[kWarpSize]>(halfway + kPlanes);
  Sums sums[2][kPlanes];  // Of eight columns each.
  int round = rounds.first;
  do {
    const int first = round * round_columns;
    const int end = round < rounds.end ? first + round_columns : first;
    const int x = across.origin + first + threadIdx.y * kWarpSize;
    ColumnSummer<Opaque> summer;
    if (x < min(across.origin + end, across.end)) {
      summer.sum(in, columns, rows, {x, down.origin}, steps, top);
    }
    const Inputs own = columns.inputs_of(left, kProductSide);
    if (round > rounds.first) __syncthreads();
    summer.store(halfway, threadIdx.y * kWarpSize);
    __syncthreads();
    each_sum(sums, [&](float& sum, int i) {
      sum = round > rounds.first && has_outputs ? carried[i][threadIdx.x] : 0;
    });
    if (!has_outputs) continue;
    add_terms_across(
        sums, halfway, own.origin - across.origin - first, columns, left,
        {first / kProductSide, ceil_div(min(own.end - own.origin, end), kProductSide)});
    if (round + 1 < rounds.end) {
      each_sum(sums, [&](float sum, int i) { carried[i][threadIdx.x] = sum; });
    }
  } while (++round < rounds.end);

  if (!has_outputs) return;
  const int slices = columns.slices * rows.slices;
  const i64 index = tile.y * ceil_div(columns.to, kProductSide) + tile.x;
  if (Narrow && slices > 1 &&
      !add_to_totals(sums, kToPlain * 0x1p28F,
                     result.totals + index * ResamplingLayout::kTotalWords, slices)) {
    return;
  }
#pragma unroll
  for (int lower = 0; lower < 2; ++lower) {
    Colour planes[kQuad]{};
#pragma unroll
    for (int j = 0; j < kQuad * kPlanes; ++j) {
      planes[j % kQuad][j / kQuad] = sums[j % kQuad / 2][j / kQuad][2 * lower + j % 2];
    }
    result.store<Opaque>(left + lane_place() * kQuad, top + lower * 8 + lane_group(), planes,
                         kToPlain);
  }
}

}  // namespace gridlens
