// Sums down columns of pixels, which the tuned blur and pool both start from.
#pragma once

#include "gpu/kernels/tuned/pixels.cuh"

namespace gridlens {

/// The sums of `Count` neighbouring columns: a plane for each colour and, unless the picture is
/// opaque, one for alpha, by which the colours are then weighted.
template <class Pixel, bool Opaque, int Count>
struct ColumnSums {
  static constexpr int kColours = sizeof(Pixel) == 4 ? 3 : 1;
  static constexpr int kPlanes = kColours + (Opaque ? 0 : 1);
  static constexpr int kWords = Count * sizeof(Pixel) / 4;

  /// One column's sums, as `store` lays them out.
  using Column = Pack<u32, kPlanes>;
  /// One row of these columns, as it lies in memory.
  using Row = Pack<u32, kWords>;

  u32 sum[Count][kPlanes] = {};

  /// Adds a row, or with a `Sign` of −1 takes it away.
  template <int Sign = 1>
  __device__ void add(const Row& row) {
#pragma unroll
    for (int column = 0; column < Count; ++column) {
      const u32 word = row[column * sizeof(Pixel) / 4];
      const int first = column * sizeof(Pixel) % 4;
      if constexpr (Opaque) {
#pragma unroll
        for (int c = 0; c < kColours; ++c) add_byte<Sign>(sum[column][c], word, first + c);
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
    for (int i = 0; i < Count * kPlanes; ++i) sum[i / kPlanes][i % kPlanes] *= ~0U;
  }

  /// Writes the sums, column after column.
  __device__ void store(u32* place) const {
    constexpr int kWidth = Count * kPlanes % kQuad == 0 ? kQuad : 2;
    auto* const packs = reinterpret_cast<Pack<u32, kWidth>*>(place);
#pragma unroll
    for (int first = 0; first < Count * kPlanes; first += kWidth) {
      Pack<u32, kWidth> pack;
#pragma unroll
      for (int i = 0; i < kWidth; ++i) pack[i] = sum[(first + i) / kPlanes][(first + i) % kPlanes];
      packs[first / kWidth] = pack;
    }
  }

 private:
  /// A dot product with ±1 in one place picks a byte and accumulates it in one instruction.
  template <int Sign>
  __device__ static void add_byte(u32& sum, u32 word, int index) {
    const u32 factors = (Sign > 0 ? 0x01U : 0xFFU) << (8 * index);
    asm("dp4a.u32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(word), "r"(factors));
  }
};

}  // namespace gridlens
