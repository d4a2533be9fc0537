// The vertical half of the tuned blur: a thread's own columns, read through the border.
#pragma once

#include "gpu/kernels/tuned/sums.cuh"

namespace gridlens {

template <class Pixel>
constexpr int kStripColumns = blur_columns(sizeof(Pixel) == 4 ? Format::kRgba : Format::kGrey);

/// A few neighbouring columns of the picture, extended without end by its border. Where the border
/// has no pixel they read as zero. All lanes of a warp must make the same calls.
template <class Pixel, bool Opaque>
class Strip {
 public:
  static constexpr int kColumns = kStripColumns<Pixel>;
  using Sums = ColumnSums<Pixel, Opaque, kColumns>;
  using Row = typename Sums::Row;

  template <int Count>
  struct Rows {
    Row row[Count];
  };

  __device__ Strip(View<const Pixel> in, int left, Border border)
      : in_(in),
        border_(border),
        inside_(__all_sync(kAllLanes, left >= 0 && left + kColumns <= in.width) != 0) {
#pragma unroll
    for (int i = 0; i < kColumns; ++i) columns_[i] = border_index(left + i, in.width, border);
  }

  /// Starts loading `count` rows from `first` on, going down (+1) or up (−1). The rest are zero.
  template <int Count, bool LastUse = false>
  [[nodiscard]] __device__ Rows<Count> load(int first, int direction, int count) const {
    Rows<Count> rows;
    const int last = first + (Count - 1) * direction;
    if (inside_ && count >= Count && min(first, last) >= 0 && max(first, last) < in_.height) {
      const Pixel* const start = &in_(columns_[0], first);
      const int step = here(direction * in_.pitch);
#pragma unroll
      for (int i = 0; i < Count; ++i) rows.row[i] = load_whole<LastUse>(start + i * step);
      return rows;
    }
    // Near a border, each lane works out one row's place for the whole warp.
    const int lane = threadIdx.x % kWarpSize;
    const int own = lane < min(count, Count)
                        ? border_index(first + lane * direction, in_.height, border_)
                        : kOutside;
    if (inside_) {
#pragma unroll
      for (int i = 0; i < Count; ++i) {
        const int y = __shfl_sync(kAllLanes, own, i);
        rows.row[i] = y == kOutside ? Row{} : load_whole<LastUse>(&in_(columns_[0], y));
      }
    } else {
#pragma unroll
      for (int i = 0; i < Count; ++i) rows.row[i] = gather(__shfl_sync(kAllLanes, own, i));
    }
    return rows;
  }

  /// Adds `count` rows from `first` on to the sums, or with a `Sign` of −1 takes them away.
  template <int Sign = 1>
  __device__ void accumulate(Sums& sums, int first, int direction, int count) const {
    constexpr int kInFlight = 16;
    for (int done = 0; done < count; done += kInFlight) {
      const auto rows = load<kInFlight>(first + done * direction, direction, count - done);
#pragma unroll
      for (int i = 0; i < kInFlight; ++i) sums.template add<Sign>(rows.row[i]);
    }
  }

  /// Adds the sums of one band, whose planes are rows of `bands`.
  __device__ void add_band(Sums& sums, View<const u32> bands, int band) const {
#pragma unroll
    for (int p = 0; p < Sums::kPlanes; ++p) {
      const u32* const row = bands.row(band * Sums::kPlanes + p);
#pragma unroll
      for (int i = 0; i < kColumns; ++i) {
        if (columns_[i] != kOutside) sums.plane[p][i] += __ldg(row + columns_[i]);
      }
    }
  }

 private:
  template <bool LastUse>
  __device__ static Row load_whole(const Pixel* pixels) {
#ifdef LAB_LAST_USE
    constexpr bool kStream = LastUse;
#else
    constexpr bool kStream = false;
#endif
    if constexpr (Sums::kWords == 1) {
      const auto* const word = reinterpret_cast<const u32*>(pixels);
      return {{kStream ? __ldcs(word) : __ldg(word)}};
    } else {
      const auto* const pair = reinterpret_cast<const uint2*>(pixels);
      const uint2 words = kStream ? __ldcs(pair) : __ldg(pair);
      return {{words.x, words.y}};
    }
  }

  [[nodiscard]] __device__ Row gather(int y) const {
    Row row{};
#pragma unroll
    for (int i = 0; i < kColumns; ++i) {
      const u32 pixel = (y | columns_[i]) < 0 ? 0 : __ldg(&in_(columns_[i], y));
      row[i * sizeof(Pixel) / 4] |= pixel << (8 * (i * sizeof(Pixel) % 4));
    }
    return row;
  }

  View<const Pixel> in_;
  Border border_;
  bool inside_;  ///< The whole warp's columns are in the picture, so one load fetches a row.
  int columns_[kColumns];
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
  if (x < in.width) sums.store(&bands(x, band * Columns::Sums::kPlanes), bands.pitch);
}

}  // namespace gridlens
