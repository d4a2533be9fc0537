// Sums down columns of pixels, which the tuned blur and pool both start from.
#pragma once

#include "gpu/filters/common/quads.cuh"

namespace gridlens {

/// The sums of `Count` neighbouring columns: a plane for each colour and, unless the picture is
/// opaque, one for alpha, by which the colours are then weighted. `Paired` keeps red and blue in
/// the halves of one word, for opaque columns of at most 257 pixels.
template <class PixelType, bool Opaque, int Count, bool Paired = false>
struct ColumnSums {
  using Pixel = PixelType;
  static constexpr bool kOpaque = Opaque;
  static constexpr int kColumns = Count;
  static constexpr int kColours = sizeof(Pixel) == 4 ? 3 : 1;
  static constexpr int kPlanes = kColours + (Opaque ? 0 : 1);
  static constexpr int kSumWords = Paired ? 2 : kPlanes;
  static constexpr int kWords = Count * sizeof(Pixel) / 4;

  /// One column's sums, as `store` lays them out.
  using Column = Pack<u32, kSumWords>;
  /// One row of these columns, as it lies in memory.
  using Row = Pack<u32, kWords>;

  u32 sum[Count][kSumWords] = {};

  /// total ± one plane of a column.
  template <int Sign = 1>
  __device__ static u32 add_plane(u32 total, const Column& column, int plane) {
    if (Paired && plane != 1) return add_half<Sign>(total, column[0], plane / 2);
    return Sign > 0 ? total + column[plane] : total - column[plane];
  }

  /// Adds a row, or with a `Sign` of −1 takes it away.
  template <int Sign = 1>
  __device__ void add(const Row& row) {
#pragma unroll
    for (int column = 0; column < Count; ++column) {
      const u32 word = row[column * sizeof(Pixel) / 4];
      const int first = column * sizeof(Pixel) % 4;
      if constexpr (Paired) {
        sum[column][0] += static_cast<u32>(Sign) * (word & 0x00FF00FFU);
        sum[column][1] = add_byte<Sign>(sum[column][1], word, 1);
      } else if constexpr (Opaque) {
#pragma unroll
        for (int c = 0; c < kColours; ++c) {
          sum[column][c] = add_byte<Sign>(sum[column][c], word, first + c);
        }
      } else {
        const u32 weight = static_cast<u32>(Sign) * byte_of(word, first + kColours);
#pragma unroll
        for (int c = 0; c < kColours; ++c) sum[column][c] += byte_of(word, first + c) * weight;
        sum[column][kColours] += weight;
      }
    }
  }

  __device__ void negate() {
#pragma unroll
    for (int i = 0; i < Count * kSumWords; ++i) sum[i / kSumWords][i % kSumWords] *= ~0U;
  }

  /// Writes the sums, column after column.
  __device__ void store(u32* place) const {
    // CUDA's own vector types, which the compiler never splits into conflicting single words.
    const auto word = [&](int i) { return sum[i / kSumWords][i % kSumWords]; };
    constexpr int kWidth = Count * kSumWords % kQuad == 0 ? kQuad : 2;
#pragma unroll
    for (int i = 0; i < Count * kSumWords; i += kWidth) {
      if constexpr (kWidth == kQuad) {
        *reinterpret_cast<uint4*>(place + i) = {word(i), word(i + 1), word(i + 2), word(i + 3)};
      } else {
        *reinterpret_cast<uint2*>(place + i) = {word(i), word(i + 1)};
      }
    }
  }
};

}  // namespace gridlens
