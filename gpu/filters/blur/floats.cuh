// The blur of floats: sums along rows, then along columns. A running sum would subtract what leaves
// the window, and so smear a NaN along the row and lose whatever follows a huge value. These sums
// only add, and share their work through the totals of chunks.
#pragma once

#include "gpu/filters/blur/shapes.hpp"
#include "gpu/filters/common/float_tiles.cuh"

namespace gridlens {

struct Windows {
  int radius;
  Border border;
  Weighting weighting;
  int length;  ///< The results along each of a block's lines.
};

/// The block's `Lines` rows or, with `Down`, columns. Items are numbered in the picture's order.
template <bool Down, int Lines>
struct BlockLines {
  static constexpr int kChunks = kWindowThreads / Lines;  ///< In each line.
  static constexpr int kSpan = kChunks * kChunk;

  __device__ static int line_of(unsigned item) { return Down ? item % Lines : item / kSpan; }
  __device__ static int place_of(unsigned item) { return Down ? item / Lines : item % kSpan; }
  /// From along and across the lines to x and y, or back.
  __device__ static Index turned(int first, int second) {
    return Down ? Index{second, first} : Index{first, second};
  }
};

/// In shared memory, a chunk's total follows its eight terms.
__device__ inline unsigned slot(unsigned place) { return place + place / kChunk; }

/// Replaces the terms of a thread's chunk by the sums of the windows that begin there.
__device__ inline void sum_chunk(Colour* own, int radius, bool wanted) {
  const auto at = [&](int i) { return own[slot(i)]; };
  if (radius >= kChunk) {
    own[kChunk] = chunk_total(at);
    __syncthreads();
  }
  Chunk sums{};
  if (wanted) {
    sums = window_sums(at, [&](int k) { return own[slot(k * kChunk) + kChunk]; }, 2 * radius + 1);
  }
  __syncthreads();
#pragma unroll
  for (int j = 0; j < kChunk; ++j) own[j] = sums[j];
}

/// Calls put(x, y, sum) with the window sums of term(x, y) for the block's strip.
template <bool Down, int Lines, class Term, class Put>
__device__ void sum_windows(Size size, const Windows& windows, Term term, Put put) {
  using Lanes = BlockLines<Down, Lines>;
  auto* const lines = shared_memory<Colour[window_pitch(Lines)]>();
  const Index block = Lanes::turned(blockIdx.x, blockIdx.y);
  const Index first{block.x * windows.length, block.y * Lines};
  const Index end = Lanes::turned(size.width, size.height);

  Colour terms[kChunk];
#pragma unroll
  for (int k = 0; k < kChunk; ++k) {
    const unsigned item = k * kWindowThreads + threadIdx.x;
    const int line = first.y + Lanes::line_of(item);
    const int place =
        border_index(first.x - windows.radius + Lanes::place_of(item), end.x, windows.border);
    const Index at = Lanes::turned(place, line);
    terms[k] = line < end.y && place != kOutside ? term(at.x, at.y) : Colour{};
  }
#pragma unroll
  for (int k = 0; k < kChunk; ++k) {
    const unsigned item = k * kWindowThreads + threadIdx.x;
    lines[Lanes::line_of(item)][slot(Lanes::place_of(item))] =
        Down ? terms[k] : windows.weighting.term(terms[k]);
  }
  __syncthreads();
  const int start = threadIdx.x % Lanes::kChunks * kChunk;
  sum_chunk(lines[threadIdx.x / Lanes::kChunks] + slot(start), windows.radius,
            start < windows.length);
  __syncthreads();
#pragma unroll
  for (int k = 0; k < kChunk; ++k) {
    const unsigned item = k * kWindowThreads + threadIdx.x;
    const int line = Lanes::line_of(item);
    const int place = Lanes::place_of(item);
    if (place >= windows.length || first.x + place >= end.x || first.y + line >= end.y) continue;
    const Index at = Lanes::turned(first.x + place, first.y + line);
    put(at.x, at.y, lines[line][slot(place)]);
  }
}

template <class Pixel, int Lines>
__global__ void __launch_bounds__(kWindowThreads, 2)
    sum_rows(View<const Pixel> in, View<Colour> sums, Windows windows) {
  sum_windows<false, Lines>(
      {in.width, in.height}, windows, [&](int x, int y) { return widened(in(x, y)); },
      [&](int x, int y, Colour sum) { sums(x, y) = sum; });
}

template <class Pixel, int Lines>
__global__ void __launch_bounds__(kWindowThreads, 2)
    blur_columns_of_sums(View<const Pixel> in, View<const Colour> sums, View<Pixel> out,
                         Windows windows) {
  const int radius = windows.radius;
  const Border border = windows.border;
  sum_windows<true, Lines>(
      {in.width, in.height}, windows, [&](int x, int y) { return sums(x, y); },
      [&](int x, int y, Colour sum) {
        const int count =
            window_count(x, radius, in.width, border) * window_count(y, radius, in.height, border);
        const bool kept = border == Border::kKeep &&
                          !(window_fits(x, radius, in.width) && window_fits(y, radius, in.height));
        out(x, y) = kept ? in(x, y) : narrowed<Pixel>(windows.weighting.mean(sum, all(count)));
      });
}

}  // namespace gridlens
