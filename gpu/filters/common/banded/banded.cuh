// A separable filter on the tensor cores, as two products with one banded matrix of weights.
//
// A block walks down a tile, sixteen rows at a step. Its threads load the rows, take the pixels
// apart into channels, and leave those in shared memory. Each warp then sums sixteen columns along
// the rows. That leaves the sums in the very lanes that the product down the columns needs them in,
// so they wait in registers.
//
// What is summed, and how, is up to a Mix, the filter's way of mixing neighbours:
//
//   Pixels, RowSums   the forms of numbers.cuh that they are given in
//   kChannels
//   kFuses            whether it takes a mask and a transpose
//   Tables            they lie in shared memory, where the block makes them by fill(tables)
//   weight(tables, distance)
//   split(tables, quad, words)               each channel's words in turn
//   reads_original()  whether `finish` is given the picture's own pixels
//   finish<Inner>(tables, sums, in, place, quad)
//                     Inner: no window leaves the picture, and the rounding is to the nearest.
#pragma once

#include "gpu/filters/common/banded/launch.hpp"
#include "gpu/filters/common/banded/numbers.cuh"
#include "gpu/filters/common/register_limit.cuh"

namespace gridlens::banded {

struct Walk {
  int tile_height;
  int reach;
  Border border;
  u32 mask;  ///< Of the channels that are kept.
  bool transposes;
  bool to_nearest;
};

/// A step's rows with their halo, on the way from the picture to shared memory.
template <class Mix, Shape S>
class Rows {
 public:
  static_assert(S.words == Mix::kChannels * Mix::Pixels::kWords);
  static constexpr int kPieces = ceil_div(S.words, 4);
  using Words = u32[4 * kPieces];

  /// `left` is where the halo begins.
  __device__ Rows(View<const u32> in, int left) : in_(in), left_(left) {}

  /// Outside the picture it gives zeros.
  __device__ void load(int top) {
    const int x = left_ + first_quad() * kQuad;
    const int y = top + row();
    const auto* const first = reinterpret_cast<const uint4*>(in_.data + (y * in_.pitch + x));
#pragma unroll
    for (int i = 0; i < kRounds; ++i) {
      const bool wanted = has_round(i) && static_cast<u32>(y) < in_.height &&
                          static_cast<u32>(x + i * kRowThreads * kQuad) < in_.width;
      quads_[i] = wanted ? __ldg(first + i * kRowThreads) : uint4{};
    }
  }

  __device__ void store(const Mix& mix, const Mix::Tables& tables) const {
#pragma unroll
    for (int i = 0; i < kRounds; ++i) {
      if (has_round(i)) put(mix, tables, {{quads_[i].x, quads_[i].y, quads_[i].z, quads_[i].w}}, i);
    }
  }

  /// Whether the last quad of a row, which is loaded whole, has some of the row's padding.
  [[nodiscard]] __device__ bool has_padding() const {
    return here(in_.width) % kQuad != 0 && left_ + kQuads * kQuad > here(in_.width);
  }

  __device__ void clear_padding() {
    const int room = here(in_.width) - left_ - first_quad() * kQuad;
#pragma unroll
    for (int i = 0; i < kRounds; ++i) {
      const int inside = room - i * kRowThreads * kQuad;
      if (inside < 2) quads_[i].y = 0;
      if (inside < 3) quads_[i].z = 0;
      if (inside < 4) quads_[i].w = 0;
    }
  }

  /// Whether zeros may be wrong in any of so many rows.
  [[nodiscard]] __device__ bool needs_border(Border border, int top, int end) const {
    if (border == Border::kShrink || border == Border::kZero || border == Border::kKeep) {
      return false;
    }
    return left_ + kQuads * kQuad > in_.width || left_ < 0 || top < 0 || end > in_.height;
  }

  /// After `store`: puts the border's pixels in their places.
  __device__ void store_border(const Mix& mix, const Mix::Tables& tables, Border border,
                               int top) const {
    const int y = top + row();
    const int source_row = border_index(y, here(in_.height), border);
#pragma unroll 1
    for (int round = 0; round < kRounds; ++round) {
      const int x = left_ + (first_quad() + round * kRowThreads) * kQuad;
      if (!has_round(round) || (in_.contains(x, y) && x + kQuad <= in_.width)) continue;
      Quad<u32> quad;
#pragma unroll
      for (int i = 0; i < kQuad; ++i) {
        const int column = border_index(x + i, here(in_.width), border);
        quad[i] =
            source_row == kOutside || column == kOutside ? 0 : __ldg(&in_(column, source_row));
      }
      put(mix, tables, quad, round);
    }
  }

  /// Of a quad that any thread has stored.
  __device__ static void read(int x, int y, Words& words) {
#pragma unroll
    for (int i = 0; i < kPieces; ++i) {
      const uint4 four = piece(i, x, y);
      words[4 * i] = four.x, words[4 * i + 1] = four.y, words[4 * i + 2] = four.z,
                words[4 * i + 3] = four.w;
    }
  }

 private:
  static constexpr int kQuads = (S.tile_width() + 2 * S.halo) / kQuad;  ///< In a row.
  static constexpr int kRowThreads = S.warps * kWarpSize / kSide;
  static constexpr int kRounds = ceil_div(kQuads, kRowThreads);  ///< A thread's quads.

  __device__ static int row() { return thread_index() / kRowThreads; }
  __device__ static int first_quad() { return thread_index() % kRowThreads; }
  __device__ static bool has_round(int round) {
    return (round + 1) * kRowThreads <= kQuads || first_quad() + round * kRowThreads < kQuads;
  }

  __device__ static uint4& piece(int index, int x, int y) {
    return shared_memory<uint4>()[kTableBytes / sizeof(uint4) + (index * kSide + y) * S.pitch() +
                                  x];
  }

  __device__ static void put(const Mix& mix, const Mix::Tables& tables, Quad<u32> quad, int round) {
    Words words{};
    mix.split(tables, quad, words);
#pragma unroll
    for (int i = 0; i < kPieces; ++i) {
      piece(i, first_quad() + round * kRowThreads, row()) = {words[4 * i], words[4 * i + 1],
                                                             words[4 * i + 2], words[4 * i + 3]};
    }
  }

  View<const u32> in_;
  int left_;
  uint4 quads_[kRounds];
};

/// A warp's sixteen columns.
template <class Mix, Shape S>
class Strip {
  using Sum = Mix::Pixels::Sum;

 public:
  __device__ Strip(const Mix& mix, const Mix::Tables& tables) {
#pragma unroll
    for (int k = 0; k < kProducts; ++k) {
      bands_[k] = Mix::Pixels::band([&](int term, int lower) {
        return mix.weight(tables,
                          abs(k * kSide + lane_place() * kQuad + term - S.halo - row_of(lower)));
      });
    }
  }

  /// Sums the rows that are in shared memory, and forgets the oldest sums.
  __device__ void sum_across() {
    Sum sums[2][kChannels][4];
#pragma unroll
    for (int lower = 0; lower < 2; ++lower) {
      typename Rows<Mix, S>::Words words[kProducts];
#pragma unroll
      for (int k = 0; k < kProducts; ++k) {
        Rows<Mix, S>::read((threadIdx.y + k) * (kSide / kQuad) + lane_place(), row_of(lower),
                           words[k]);
      }
#pragma unroll
      for (int c = 0; c < kChannels; ++c) {
        Mix::Pixels::product(
            sums[lower][c], bands_, [&](int k) { return words[k] + c * Mix::Pixels::kWords; },
            c == 3);
      }
    }
#pragma unroll
    for (int i = 0; i < 2 * kChannels; ++i) {
      const int c = i / 2;
      const int half = i % 2;
#pragma unroll
      for (int j = 0; j < (kProducts - 1) * kSumWords; ++j) {
        ring_[c][half][j] = ring_[c][half][j + kSumWords];
      }
      Mix::RowSums::pack(sums[0][c][2 * half], sums[0][c][2 * half + 1], sums[1][c][2 * half],
                         sums[1][c][2 * half + 1], ring_[c][half] + (kProducts - 1) * kSumWords);
    }
  }

  /// Sums down the columns, and writes the square at `corner`.
  __device__ void write(const Mix& mix, const Mix::Tables& tables, View<const u32> in,
                        const Output<u32>& out, Index corner, const Walk& walk) const {
    const int x = corner.x + lane_place() * kQuad;
    Quad<u32> quads[2]{};
#pragma unroll
    for (int lower = 0; lower < 2; ++lower) {
      if (mix.reads_original()) quads[lower] = load_quad(in, x, corner.y + row_of(lower));
    }
    Sum sums[2][kQuad][kChannels];
#pragma unroll
    for (int i = 0; i < 2 * kChannels; ++i) {
      Sum four[4];
      Mix::RowSums::product(
          four, bands_, [&](int k) { return ring_[i / 2][i % 2] + k * kSumWords; }, i / 2 == 3);
#pragma unroll
      for (int j = 0; j < 4; ++j) sums[j / 2][i % 2 * 2 + j % 2][i / 2] = four[j];
    }
    const auto fits = [&](int first, int length) {
      return first >= walk.reach && first + kSide + walk.reach <= length;
    };
    if (walk.to_nearest && fits(corner.x, in.width) && fits(corner.y, in.height)) {
#pragma unroll
      for (int lower = 0; lower < 2; ++lower) {
        mix.template finish<true>(tables, sums[lower], in, {x, corner.y + row_of(lower)},
                                  quads[lower]);
      }
      if (out.surface == 0 && (!Mix::kFuses || (walk.mask == ~0U && !walk.transposes))) {
        u32* const first = out.view.data + ((corner.y + row_of(0)) * in.pitch + x);
        stream_quad(first, quads[0]);
        stream_quad(first + (row_of(1) - row_of(0)) * in.pitch, quads[1]);
        return;
      }
    } else {
#pragma unroll
      for (int lower = 0; lower < 2; ++lower) {
        const Index place{here(x), corner.y + row_of(lower)};
        mix.template finish<false>(tables, sums[lower], in, place, quads[lower]);
        if (walk.border == Border::kKeep) keep_edge(quads[lower], in, place.x, place.y, walk.reach);
      }
    }
    store(quads, out, corner, walk);
  }

 private:
  static constexpr int kProducts = 1 + 2 * S.halo / kSide;  ///< Of sixteen terms each.
  static constexpr int kChannels = Mix::kChannels;
  static constexpr int kSumWords = Mix::RowSums::kWords;

  /// Which of a step's rows are a lane's two. They are in the order of the columns, so that one
  /// band serves both axes.
  __device__ static int row_of(int lower) { return output_at(lane_group()) + 2 * lower; }

  /// For a transpose: two lanes that are four apart have 4×4 pixels between them, and swap the even
  /// rows' right half for the odd rows' left one.
  __device__ static void store(const Quad<u32> (&quads)[2], const Output<u32>& out, Index corner,
                               const Walk& walk) {
    const int x = corner.x + here(lane_place()) * kQuad;
    const bool odd = lane_group() % 2 != 0;
#pragma unroll
    for (int i = 0; i < 2; ++i) {
      Quad<u32> quad = quads[i];
      Index place{x, corner.y + row_of(i)};
      if (Mix::kFuses && walk.transposes) {
        place = {corner.y + lane_group() / 2 * kQuad, x + i + (odd ? 2 : 0)};
#pragma unroll
        for (int lower = 0; lower < 2; ++lower) {
          const Quad<u32>& own = quads[lower];
          const u32 other = __shfl_xor_sync(kAllLanes, odd ? own[i] : own[i + 2], 4);
          quad[2 * lower] = odd ? other : own[i];
          quad[2 * lower + 1] = odd ? own[i + 2] : other;
        }
      }
#pragma unroll
      for (int j = 0; j < kQuad && Mix::kFuses; ++j) quad[j] &= walk.mask;
      out.store(place.x, place.y, quad);
    }
  }

  Mix::Pixels::Band bands_[kProducts];
  u32 ring_[kChannels][2][kProducts * kSumWords]{};  ///< For the left and the right eight columns.
};

// A kernel cannot have the Shape itself for a template's parameter.
template <class Mix, int Halo, int Words, int Blocks, int Warps>
__global__ void __launch_bounds__(Warps* kWarpSize,
                                  (Shape{Halo, Words, Blocks}.blocks_per_sm(kCompiledMajor)))
    banded_tuned(View<const u32> in, Output<u32> out, const __grid_constant__ Mix mix, Walk walk) {
  constexpr Shape S{Halo, Words, Blocks, Warps};
  static_assert(sizeof(typename Mix::Tables) <= kTableBytes);
  const Index corner{static_cast<int>(blockIdx.x) * S.tile_width(),
                     static_cast<int>(blockIdx.y) * walk.tile_height};
  const int end = min(corner.y + walk.tile_height, in.height);
  Rows<Mix, S> rows(in, corner.x - S.halo);
  auto& tables = *shared_memory<typename Mix::Tables>();
  rows.load(corner.y - S.halo);
  mix.fill(tables);
  __syncthreads();
  Strip<Mix, S> strip(mix, tables);
  const bool bordered =
      rows.needs_border(walk.border, corner.y - S.halo, corner.y + walk.tile_height + S.halo);
  // `top` is the first of the rows that a step completes.
  for (int top = corner.y - 2 * S.halo; top < end; top += kSide) {
    if (rows.has_padding()) rows.clear_padding();
    rows.store(mix, tables);
    if (bordered) rows.store_border(mix, tables, walk.border, top + S.halo);
    if (top + kSide < end) rows.load(top + S.halo + kSide);
    __syncthreads();
    strip.sum_across();
    __syncthreads();
    const int left = corner.x + here(threadIdx.y) * kSide;
    if (top >= corner.y && left < in.width) strip.write(mix, tables, in, out, {left, top}, walk);
  }
}

/// With the first of the shapes that has `least_halo`. Weights are zero past `reach`.
template <const auto& Shapes, std::size_t Index = 0, class Mix>
CudaCall call(const Pass& pass, const PassMemory& memory, const Mix& mix, int least_halo,
              int reach) {
  if constexpr (Index + 1 < Shapes.size()) {
    if (Shapes[Index].halo < least_halo) {
      return call<Shapes, Index + 1>(pass, memory, mix, least_halo, reach);
    }
  }
  constexpr Shape kShape = Shapes[Index];
  return CudaCall(banded_tuned<Mix, kShape.halo, kShape.words, kShape.blocks, kShape.warps>,
                  view_as<u32>(memory.in, pass.in), output_of<u32>(pass, memory), mix,
                  {pass.launch.tile.height, reach, pass.border, pass.point.mask, pass.transposes,
                   pass.rounding == Rounding::kNearest});
}

}  // namespace gridlens::banded
