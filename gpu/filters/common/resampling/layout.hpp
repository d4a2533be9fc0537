// How a GPU shares a Resampling out, and where in the sums it keeps what it needs.
#pragma once

#include "gpu/core/tiles.hpp"
#include "gpu/filters/common/resampling/resampling.hpp"

namespace gridlens {

constexpr int kProductSide = 16;  ///< The outputs of a product on the tensor cores, and its terms.
constexpr int kTensorWarps = 8;   ///< In a block, at most.
constexpr int kRoundColumns =
    kTensorWarps * kWarpSize;  ///< The inputs that such a block sums down at a time.
constexpr int kHalfwayPitch =
    kRoundColumns + kProductSide;  ///< Of those sums, which spreads them over the banks.
constexpr Size kEnlargedTile{128, 128};
constexpr int kWeightThreads = 128;  ///< In a block.

/// The inputs of sixteen neighbouring outputs, or of a tile.
struct alignas(8) Inputs {
  int origin;
  int end;
};

/// A table of weights, with a row for each output. Neighbours that are computed together have rows
/// that begin at the same input, and are in halves for the tensor cores.
struct Band {
  Band(const ResampledAxis& along, int outputs_together, int start_alignment)
      : axis(along),
        together(outputs_together),
        alignment(start_alignment),
        pitch(round_up(axis.most_taps(together) + alignment - 1, together)) {}

  /// The input that an output's row begins at.
  [[nodiscard]] GRIDLENS_SHARED int start(int output) const {
    return axis.first_tap(output / together * together) & -alignment;
  }
  /// How many of them share the making of one row.
  [[nodiscard]] GRIDLENS_SHARED int lanes() const {
    return axis.reach <= 16 * ResampledAxis::kPixel ? 8 : kWarpSize;
  }
  [[nodiscard]] GRIDLENS_SHARED int threads() const {
    return round_up(axis.to * lanes(), kWarpSize);
  }
  /// The weights are followed by the Inputs of each sixteen outputs.
  [[nodiscard]] GRIDLENS_SHARED i64 weights() const {
    return ((i64{axis.to} * pitch) + 63) / 64 * 64;
  }
  [[nodiscard]] std::size_t bytes() const {
    return (static_cast<std::size_t>(weights()) * (together > 1 ? sizeof(u16) : sizeof(float))) +
           padded_bytes({ceil_div(axis.to, kProductSide), 1}, sizeof(Inputs));
  }

  ResampledAxis axis;
  int together;
  int alignment;
  int pitch;
};

struct ResamplingLayout {
  /// What a tile's blocks add their sums to, and after that the count of those that have.
  static constexpr int kTotalWords = (4 * kProductSide * kProductSide) + kWarpSize;

  explicit ResamplingLayout(const Resampling& r)
      : columns(r.columns, r.on_tensor_cores ? kProductSide : 1, r.on_tensor_cores ? kQuad : 1),
        rows(r.rows, r.on_tensor_cores ? kProductSide : 1, 1),
        down_first(Size{r.columns.from, r.rows.to}.area() <=
                   Size{r.columns.to, r.rows.from}.area()),
        halfway(down_first ? Size{r.columns.from, r.rows.to} : Size{r.columns.to, r.rows.from}),
        total_words(r.slices.area() > 1
                        ? tiles_over(r.to(), {kProductSide, kProductSide}).area() * kTotalWords
                        : 0),
        columns_offset(r.small_bytes),
        rows_offset(columns_offset + columns.bytes()),
        work_offset(rows_offset + rows.bytes()),
        bytes(work_offset + (r.on_tensor_cores ? static_cast<std::size_t>(total_words) * sizeof(i32)
                                               : padded_bytes(halfway, sizeof(Colour)))) {}

  Band columns;
  Band rows;
  // Without tensor cores: the order that leaves less between the two axes, and the size of that.
  bool down_first;
  Size halfway;
  i64 total_words;

  std::size_t columns_offset;
  std::size_t rows_offset;
  std::size_t work_offset;  ///< Of the halfway picture, or of the totals.
  std::size_t bytes;
};

}  // namespace gridlens
