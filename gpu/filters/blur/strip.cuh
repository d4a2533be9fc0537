// The vertical half of the tuned blur: a thread's own columns, read through the border.
#pragma once

#include "gpu/filters/blur/shapes.hpp"
#include "gpu/filters/blur/warp.cuh"
#include "gpu/filters/common/register_limit.cuh"
#include "gpu/filters/common/sums.cuh"

namespace gridlens {

/// A few neighbouring columns of the picture, extended without end by its border. Where the border
/// has no pixel they read as zero. All lanes of a warp must make the same calls.
template <class Sums>
class Strip {
 public:
  static constexpr int kColumns = Sums::kColumns;
  using Pixel = Sums::Pixel;
  using Row = Sums::Row;

  template <int Count>
  struct Rows {
    Row row[Count];
  };

  /// The block's first thread has the columns from `block_left` on.
  __device__ Strip(View<const Pixel> in, int block_left, Border border)
      : in_(in), border_(border), block_left_(block_left) {}

  /// Loads `Sets` runs of `count` rows, each from its own `first` on, going down (+1) or up (−1).
  /// The rest of each run is zero. A second run lies behind the first.
  template <int Count, int Sets>
  __device__ void load(Rows<Count> (&rows)[Sets], const int (&first)[Sets], int direction,
                       int count) const {
    const int left = own_left();
    if (__all_sync(kAllLanes, left >= 0 && left + kColumns <= in_.width) != 0) {
      load_group(rows, left, first, direction, count);
      return;
    }
    const Places places = own_places();
    if constexpr (sizeof(Pixel) == 4) {
      load_rows(rows, 0, first, direction, count, [&](const char* row) {
        Row pixels;
#pragma unroll
        for (int i = 0; i < kColumns; ++i) {
          pixels[i] =
              places[i] == kOutside ? 0 : __ldg(reinterpret_cast<const u32*>(row) + places[i]);
        }
        return pixels;
      });
      return;
    }
    // At the sides, narrower pixels come from aligned groups too (nearly always one), rearranged.
    int group = next_group(places, -1);
    load_group(rows, group == kNoGroup ? 0 : group, first, direction, count);
    const Shuffle shuffle = shuffle_from(places, group);
#pragma unroll
    for (int i = 0; i < Sets * Count; ++i) {
      Row& row = rows[i / Count].row[i % Count];
      row = shuffle(row, Row{});
    }
#pragma unroll 1
    while (group = next_group(places, group), __any_sync(kAllLanes, group != kNoGroup) != 0) {
      const Shuffle also = shuffle_from(places, group);
#pragma unroll
      for (int i = 0; i < Sets * Count; i += kQuad) {  // A few at a time, to spare registers.
        Rows<kQuad> more[1];
        load_group(more, group == kNoGroup ? 0 : group, {first[i / Count] + i % Count * direction},
                   direction, count - i % Count);
#pragma unroll
        for (int k = 0; k < kQuad; ++k) {
          Row& row = rows[i / Count].row[i % Count + k];
          row = also(more[0].row[k], row);
        }
      }
    }
  }

  /// Asks the L2 cache for a step's rows ahead of time. That costs one instruction for the warp,
  /// and no registers.
  __device__ void prefetch(int first, int direction) const {
    constexpr int kPieces = kWarpSize / kBlurStepRows;
    const int lane = here(lane_index());
    const int x = own_left() + (lane % kPieces * (kWarpSize / kPieces) - lane) * kColumns;
    const int y = first + lane / kPieces * direction;
    if (in_.contains(x, y)) {
      asm volatile("prefetch.global.L2 [%0];" ::"l"(&in_(x, y)));
    }
  }

  /// Adds `count` rows from `first` on to the sums.
  __device__ void accumulate(Sums& sums, int first, int direction, int count) const {
    constexpr int kInFlight = kCompiledMajor < 9 ? 8 : 12;
#pragma unroll 1
    for (int done = 0; done < count; done += kInFlight) {
      Rows<kInFlight> rows[1];
      load(rows, {first + done * direction}, direction, count - done);
#pragma unroll
      for (int i = 0; i < kInFlight; ++i) sums.add(rows[0].row[i]);
    }
  }

  /// Adds `count` rows of band sums, from `first` on.
  __device__ void add_bands(Sums& sums, View<const u32> bands, int first, int count) const {
    const Places places = own_places();
#pragma unroll 4
    for (int band = first; band < first + count; ++band) {
#pragma unroll
      for (int i = 0; i < kColumns; ++i) {
        if (places[i] == kOutside) continue;
        const auto column = reinterpret_cast<const Sums::Column*>(bands.row(band))[places[i]];
#pragma unroll
        for (int p = 0; p < Sums::kSumWords; ++p) sums.sum[i][p] += column[p];
      }
    }
  }

 private:
  static constexpr int kNoGroup = 1 << 30;

  /// Where the border puts each of the columns.
  using Places = Pack<int, kColumns>;

  [[nodiscard]] __device__ int own_left() const {
    return block_left_ + here(threadIdx.x) * kColumns;
  }

  [[nodiscard]] __device__ Places own_places() const {
    Places places;
#pragma unroll
    for (int i = 0; i < kColumns; ++i) places[i] = border_index(own_left() + i, in_.width, border_);
    return places;
  }

  __device__ static Row load_aligned(const void* pixels) {
    if constexpr (Sums::kWords == 1) {
      return {{__ldg(static_cast<const u32*>(pixels))}};
    } else if constexpr (Sums::kWords == 4) {
      const uint4 words = __ldg(static_cast<const uint4*>(pixels));
      return {{words.x, words.y, words.z, words.w}};
    } else {
      const uint2 words = __ldg(static_cast<const uint2*>(pixels));
      return {{words.x, words.y}};
    }
  }

  /// Rows of the aligned group of columns that begins at `x`.
  template <int Count, int Sets>
  __device__ void load_group(Rows<Count> (&rows)[Sets], int x, const int (&first)[Sets],
                             int direction, int count) const {
    load_rows(rows, x, first, direction, count, load_aligned);
  }

  /// `load_row` gets the address of column `x`.
  template <int Count, int Sets, class Load>
  __device__ void load_rows(Rows<Count> (&rows)[Sets], int x, const int (&first)[Sets],
                            int direction, int count, Load load_row) const {
    // The largest picture has fewer than 2^32 bytes.
    const auto* const top = reinterpret_cast<const char*>(in_.data);
    const u32 own_bytes = here(x) * sizeof(Pixel);
    const u32 row_bytes = in_.pitch * sizeof(Pixel);
    const auto within = [&](int y) { return static_cast<u32>(y) < static_cast<u32>(in_.height); };
    // A single run is often short; two are a step, which seldom is.
    if ((Sets == 1 || count >= Count) && within(first[Sets - 1]) &&
        within(first[0] + (Count - 1) * direction)) {
      const u32 step = direction * row_bytes;
      u32 start[Sets];
#pragma unroll
      for (int set = 0; set < Sets; ++set) start[set] = own_bytes + first[set] * row_bytes;
#pragma unroll
      for (int i = 0; i < Sets * Count; ++i) {
        rows[i / Count].row[i % Count] =
            Sets > 1 || i < count ? load_row(top + (start[i / Count] + i % Count * step)) : Row{};
      }
      return;
    }
    // Near the top or bottom, each lane works out one row's place for the whole warp.
    const int lane = here(lane_index());
    const int own =
        lane % Count < count
            ? border_index((lane < Count ? first[0] : first[Sets - 1]) + lane % Count * direction,
                           in_.height, border_)
            : kOutside;
#pragma unroll
    for (int i = 0; i < Sets * Count; ++i) {
      const int y = __shfl_sync(kAllLanes, own, i);
      rows[i / Count].row[i % Count] =
          y == kOutside ? Row{} : load_row(top + (own_bytes + y * row_bytes));
    }
  }

  /// The first aligned group after `group` that holds one of the columns.
  __device__ static int next_group(const Places& places, int group) {
    int next = kNoGroup;
#pragma unroll
    for (int i = 0; i < kColumns; ++i) {
      const int own = places[i] & -kColumns;
      if (own > group) next = min(next, own);
    }
    return next;
  }

  /// Moves the columns that one group holds to their places, among those that are there already.
  struct Shuffle {
    u32 selector[Sums::kWords] = {};
    u32 mask[Sums::kWords] = {};

    __device__ Row operator()(const Row& group, Row row) const {
#pragma unroll
      for (int w = 0; w < Sums::kWords; ++w) {
        row[w] |= __byte_perm(group[0], group[Sums::kWords - 1], selector[w]) & mask[w];
      }
      return row;
    }
  };

  __device__ static Shuffle shuffle_from(const Places& places, int group) {
    constexpr int kBytes = sizeof(Pixel);
    constexpr u32 kPixelBits = static_cast<Pixel>(~0U);
    constexpr u32 kFirstPixel = 0x3210U & ((1U << (4 * kBytes)) - 1);  // A selector of its bytes,
    constexpr u32 kNextPixel = (0x1111U * kBytes) & ((1U << (4 * kBytes)) - 1);  // and its step.
    Shuffle shuffle;
#pragma unroll
    for (int i = 0; i < kColumns; ++i) {
      const int word = i * kBytes / 4;
      const int byte = i * kBytes % 4;
      const int column = places[i];
      shuffle.selector[word] |= (kFirstPixel + kNextPixel * (column & (kColumns - 1)))
                                << (4 * byte);
      if ((column & -kColumns) == group) shuffle.mask[word] |= kPixelBits << (8 * byte);
    }
    return shuffle;
  }

  View<const Pixel> in_;
  Border border_;
  int block_left_;
};

// Before a tile can write its first row it needs the sums of 2·radius + 1 rows. Where that is many
// tiles' worth, this kernel sums each band of rows once, and a tile adds up a few bands instead.
// Band b begins where the window of the row above tile b does.
template <class Sums>
__global__ void __launch_bounds__(kBandThreads)
    band_sums_tuned(View<const typename Sums::Pixel> in, View<u32> bands, int band_height,
                    int radius, Border border) {
  const int left = blockIdx.x * kBandThreads * Sums::kColumns;
  const int x = left + threadIdx.x * Sums::kColumns;
  const int band = blockIdx.y;
  if (__all_sync(kAllLanes, x >= in.width) != 0) return;

  Sums sums;
  Strip<Sums>(in, left, border).accumulate(sums, band * band_height - radius - 1, 1, band_height);
  if (x < in.width) sums.store(&bands(x * Sums::kSumWords, band));
}

}  // namespace gridlens
