// The vertical half of the tuned blur: a thread's own columns, read through the border.
#pragma once

#include "gpu/kernels/tuned/sums.cuh"
#include "gpu/kernels/tuned/warp.cuh"

#ifndef LAB_PF
#define LAB_PF 64
#endif

namespace gridlens {

/// A few neighbouring columns of the picture, extended without end by its border. Where the border
/// has no pixel they read as zero. All lanes of a warp must make the same calls.
template <class Pixel, bool Opaque>
class Strip {
 public:
  static constexpr int kColumns = blur_columns(sizeof(Pixel) == 4 ? Format::kRgba : Format::kGrey);
  using Sums = ColumnSums<Pixel, Opaque, kColumns>;
  using Row = typename Sums::Row;

  template <int Count>
  struct Rows {
    Row row[Count];
  };

  __device__ Strip(View<const Pixel> in, int left, Border border)
      : in_(in),
        border_(border),
        left_(left),
        inside_(__all_sync(kAllLanes, left >= 0 && left + kColumns <= in.width) != 0) {
#pragma unroll
    for (int i = 0; i < kColumns; ++i) columns_[i] = border_index(left + i, in.width, border);
  }

  /// Loads `count` rows from `first` on, going down (+1) or up (−1). The rest are zero.
  template <int Count, bool LastUse = false>
  [[nodiscard]] __device__ Rows<Count> load(int first, int direction, int count) const {
    if (inside_) return load_group<Count, LastUse>(left_, first, direction, count);

    // At the sides, the columns come from aligned groups too (nearly always one), rearranged.
    Rows<Count> rows{};
    int group = next_group(-1);
#pragma unroll 1
    do {
      const auto loaded = load_group<Count, LastUse>(group == kNoGroup ? 0 : group, first, direction, count);
      take_columns(rows, loaded, group);
      group = next_group(group);
    } while (__any_sync(kAllLanes, group != kNoGroup) != 0);
    return rows;
  }

  /// Asks the L2 cache for a step's rows ahead of time. That costs one instruction for the warp,
  /// and no registers.
  __device__ void prefetch(int first, int direction) const {
#if LAB_PF > 0
    constexpr int kPieces = kWarpSize / kBlurStepRows;
    const int lane = here(lane_index());
    const int x = left_ + (lane % kPieces * (kWarpSize / kPieces) - lane) * kColumns;
    const int y = first + lane / kPieces * direction;
    if (in_.contains(x, y)) {
      asm volatile("prefetch.global.L2 [%0];" ::"l"(&in_(x, y)));
#if LAB_PF == 32
      if (sizeof(Row) == 8) asm volatile("prefetch.global.L2 [%0+32];" ::"l"(&in_(x, y)));
#endif
    }
#endif
  }

  /// Adds `count` rows from `first` on to the sums.
  __device__ void accumulate(Sums& sums, int first, int direction, int count) const {
    constexpr int kInFlight = 12;
#pragma unroll 1
    for (int done = 0; done < count; done += kInFlight) {
      const auto rows = load<kInFlight>(first + done * direction, direction, count - done);
#pragma unroll
      for (int i = 0; i < kInFlight; ++i) sums.add(rows.row[i]);
    }
  }

  /// Adds a row of band sums.
  __device__ void add_band(Sums& sums, const u32* band) const {
#pragma unroll
    for (int i = 0; i < kColumns; ++i) {
      if (columns_[i] == kOutside) continue;
      const auto column = reinterpret_cast<const typename Sums::Column*>(band)[columns_[i]];
#pragma unroll
      for (int p = 0; p < Sums::kPlanes; ++p) sums.sum[i][p] += column[p];
    }
  }

 private:
  static constexpr int kNoGroup = 1 << 30;

  template <bool LastUse>
  __device__ static Row load_row(const void* pixels) {
    if constexpr (Sums::kWords == 1) {
      const auto* const word = static_cast<const u32*>(pixels);
      return {{LastUse ? __ldcs(word) : __ldg(word)}};
    } else {
      const auto* const pair = static_cast<const uint2*>(pixels);
      const uint2 words = LastUse ? __ldcs(pair) : __ldg(pair);
      return {{words.x, words.y}};
    }
  }

  /// Rows of the aligned group of columns that begins at `x`.
  template <int Count, bool LastUse>
  [[nodiscard]] __device__ Rows<Count> load_group(int x, int first, int direction, int count) const {
    Rows<Count> rows;
    const auto* const top = reinterpret_cast<const char*>(in_.data + here(x));
    const int row_bytes = in_.pitch * static_cast<int>(sizeof(Pixel));
    const int last = first + (Count - 1) * direction;
    if (count >= Count && min(first, last) >= 0 && max(first, last) < in_.height) {
      const char* place = top + i64{first} * row_bytes;
#pragma unroll
      for (int i = 0; i < Count; ++i) {
        rows.row[i] = load_row<LastUse>(place);
        place += here(direction * row_bytes);
      }
      return rows;
    }
    // Near the top or bottom, each lane works out one row's place for the whole warp.
    const int lane = here(lane_index());
    const int own = lane < min(count, Count)
                        ? border_index(first + lane * direction, in_.height, border_)
                        : kOutside;
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      const int y = __shfl_sync(kAllLanes, own, i);
      rows.row[i] = y == kOutside ? Row{} : load_row<LastUse>(top + i64{y} * row_bytes);
    }
    return rows;
  }

  /// The first aligned group after `group` that holds one of the columns.
  [[nodiscard]] __device__ int next_group(int group) const {
    int next = kNoGroup;
#pragma unroll
    for (int i = 0; i < kColumns; ++i) {
      const int own = here(columns_[i]) & -kColumns;
      if (own > group) next = min(next, own);
    }
    return next;
  }

  /// Moves the columns that a group holds to their places in `rows`.
  template <int Count>
  __device__ void take_columns(Rows<Count>& rows, const Rows<Count>& loaded, int group) const {
    constexpr int kBytes = sizeof(Pixel);
    constexpr u32 kPixelBits = static_cast<Pixel>(~0U);
    constexpr u32 kFirstPixel = 0x3210U & ((1U << (4 * kBytes)) - 1);  // A selector of its bytes,
    constexpr u32 kNextPixel = (0x1111U * kBytes) & ((1U << (4 * kBytes)) - 1);  // and its step.
    u32 selector[Sums::kWords] = {};
    u32 mask[Sums::kWords] = {};
#pragma unroll
    for (int i = 0; i < kColumns; ++i) {
      const int word = i * kBytes / 4;
      const int byte = i * kBytes % 4;
      const int column = here(columns_[i]);
      selector[word] |= (kFirstPixel + kNextPixel * (column & (kColumns - 1))) << (4 * byte);
      if ((column & -kColumns) == group) mask[word] |= kPixelBits << (8 * byte);
    }
#pragma unroll
    for (int i = 0; i < Count; ++i) {
#pragma unroll
      for (int w = 0; w < Sums::kWords; ++w) {
        const Row& from = loaded.row[i];
        rows.row[i][w] |= __byte_perm(from[0], from[Sums::kWords - 1], selector[w]) & mask[w];
      }
    }
  }

  View<const Pixel> in_;
  Border border_;
  int left_;
  bool inside_;            ///< The whole warp's columns are in the picture.
  int columns_[kColumns];  ///< Where the border puts each.
};

// Before a tile can write its first row it needs the sums of 2·radius + 1 rows. Where that is many
// tiles' worth, this kernel sums each band of rows once, and a tile adds up a few bands instead.
// Band b begins where the window of the row above tile b does.
template <class Pixel, bool Opaque>
__global__ void __launch_bounds__(kBandThreads)
    band_sums_tuned(View<const Pixel> in, View<u32> bands, int band_height, int radius,
                    Border border) {
  using Columns = Strip<Pixel, Opaque>;
  const int x = (blockIdx.x * kBandThreads + threadIdx.x) * Columns::kColumns;
  const int band = blockIdx.y;
  if (__all_sync(kAllLanes, x >= in.width) != 0) return;

  typename Columns::Sums sums;
  Columns(in, x, border).accumulate(sums, band * band_height - radius - 1, 1, band_height);
  if (x < in.width) sums.store(&bands(x * Columns::Sums::kPlanes, band));
}

}  // namespace gridlens
