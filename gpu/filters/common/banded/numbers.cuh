// The forms in which banded.cuh gives numbers to the tensor cores; tensor.cuh has their layout.
// A lane's four terms of a product are a few words.
#pragma once

#include "gpu/filters/common/tensor.cuh"

namespace gridlens::banded {

__device__ inline unsigned thread_index() { return threadIdx.y * kWarpSize + threadIdx.x; }

/// The assembler cannot see through a shuffle, so it keeps the value, and does not work it out
/// again at each step.
__device__ inline u32 kept(u32 value) { return __shfl_sync(kAllLanes, value, threadIdx.x); }

/// Whole numbers of so many bytes, whose sums are exact. Each word has one byte of all four.
template <int Count>
struct Bytes {
  using Sum = u32;
  using Band = uint2;
  static constexpr int kWords = Count;

  /// `weight(term, lower)` is that of one of the lane's four terms, in one of its two rows.
  template <class Weight>
  __device__ static Band band(Weight weight) {
    Band words{};
#pragma unroll
    for (int term = 0; term < kQuad; ++term) {
      words.x |= weight(term, 0) << (8 * term);
      words.y |= weight(term, 1) << (8 * term);
    }
    return {kept(words.x), kept(words.y)};
  }

  __device__ static void pack(u32 a, u32 b, u32 c, u32 d, u32* words) {
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      const u32 pair = i < 2 ? 0x5140 : 0x7362;
      words[i] = __byte_perm(__byte_perm(a, b, pair), __byte_perm(c, d, pair),
                             i % 2 == 0 ? 0x5410 : 0x7632);
    }
  }

  /// `terms(k)` points to the words that go with bands[k]. Alpha has one byte less than colour ×
  /// alpha.
  template <int Products, class Terms>
  __device__ static void product(Sum (&sums)[4], const Band (&bands)[Products], Terms terms,
                                 bool alpha) {
#pragma unroll
    for (Sum& sum : sums) sum = 0;
#pragma unroll
    for (int byte = Count - (alpha ? 2 : 1); byte >= 0; --byte) {
#pragma unroll
      for (Sum& sum : sums) sum *= 256;
#pragma unroll
      for (int k = 0; k + 1 < Products; k += 2) {
        multiply_add(sums, bands[k], bands[k + 1], terms(k)[byte], terms(k + 1)[byte]);
      }
      if (Products % 2 != 0) multiply_add(sums, bands[Products - 1], terms(Products - 1)[byte]);
    }
  }

 private:
  __device__ static void multiply_add(Sum (&sums)[4], Band a, Band next_a, u32 b, u32 next_b) {
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k32.row.col.s32.u8.u8.s32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, "
        "%9}, {%0, %1, %2, %3};"
        : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
        : "r"(a.x), "r"(a.y), "r"(next_a.x), "r"(next_a.y), "r"(b), "r"(next_b));
#else
    multiply_add(sums, a, b);
    multiply_add(sums, next_a, next_b);
#endif
  }

  /// Turing has only the product of eight rows, and does two.
  __device__ static void multiply_add(Sum (&sums)[4], Band a, u32 b) {
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k16.row.col.s32.u8.u8.s32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, "
        "%1, %2, %3};"
        : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
        : "r"(a.x), "r"(a.y), "r"(b));
#else
#pragma unroll
    for (int row = 0; row < 2; ++row) {
      asm("mma.sync.aligned.m8n8k16.row.col.s32.u8.u8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
          : "+r"(sums[2 * row]), "+r"(sums[2 * row + 1])
          : "r"(row == 0 ? a.x : a.y), "r"(b));
    }
#endif
  }
};

/// Floats as one half, with 11 bits, or as the sum of two, with 22.
template <int Count>
struct Halves {
  using Sum = float;
  using Band = uint4;
  static constexpr int kWords = 2 * Count;

  template <class Weight>
  __device__ static Band band(Weight weight) {
    const auto pair = [&](int term, int lower) {
      return two_halves(weight(term, lower), weight(term + 1, lower));
    };
    return {kept(pair(0, 0)), kept(pair(0, 1)), kept(pair(2, 0)), kept(pair(2, 1))};
  }

  __device__ static void pack(float a, float b, float c, float d, u32* words) {
    words[0] = two_halves(a, b);
    words[1] = two_halves(c, d);
    if constexpr (Count > 1) {
      const float2 first = __half22float2(halves_of(words[0]));
      const float2 second = __half22float2(halves_of(words[1]));
      Halves<1>::pack(a - first.x, b - first.y, c - second.x, d - second.y, words + 2);
    }
  }

  template <int Products, class Terms>
  __device__ static void product(Sum (&sums)[4], const Band (&bands)[Products], Terms terms,
                                 bool /*alpha*/) {
#pragma unroll
    for (Sum& sum : sums) sum = 0;
#pragma unroll
    for (int word = kWords - 2; word >= 0; word -= 2) {
#pragma unroll
      for (int k = 0; k < Products; ++k) {
        multiply_add(sums, bands[k], {terms(k)[word], terms(k)[word + 1]});
      }
    }
  }
};

}  // namespace gridlens::banded
