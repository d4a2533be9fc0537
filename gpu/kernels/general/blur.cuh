// The blur of floats: sums along rows, then along columns. A running sum would subtract what leaves
// the window, and so smear a NaN along the row and lose whatever follows a huge value. These sums
// only add, and share their work through the totals of chunks.
#pragma once

#include "gpu/core/means.hpp"
#include "gpu/kernels/general/target.cuh"

namespace gridlens {

struct Windows {
  int radius;
  Border border;
  Weighting weighting;
  int length;  ///< The results along each of a block's lines.
};

/// Calls put(x, y, sum) with the window sums of term(x, y) for the block's `Lines` rows or, with
/// `Down`, columns. Memory is touched in the picture's order; in between, each thread has a chunk.
template <bool Down, int Lines, class Term, class Put>
__device__ void sum_windows(Size size, const Windows& windows, Term term, Put put) {
  constexpr int kChunks = kWindowThreads / Lines;
  constexpr int kSpan = kChunks * kChunk;
  auto* const lines = shared_memory<Colour[window_pitch(Lines)]>();
  const auto slot = [](unsigned place) { return place + place / kChunk; };  // The ninth is a total.
  const auto line_of = [](unsigned i) -> int { return Down ? i % Lines : i / kSpan; };
  const auto place_of = [](unsigned i) -> int { return Down ? i / Lines : i % kSpan; };
  const int first_line = (Down ? blockIdx.x : blockIdx.y) * Lines;
  const int first_place = (Down ? blockIdx.y : blockIdx.x) * windows.length;
  const int line_count = Down ? size.width : size.height;
  const int line_length = Down ? size.height : size.width;

  Colour terms[kChunk];
#pragma unroll
  for (int k = 0; k < kChunk; ++k) {
    const unsigned i = k * kWindowThreads + threadIdx.x;
    const int line = first_line + line_of(i);
    const int place =
        border_index(first_place - windows.radius + place_of(i), line_length, windows.border);
    const bool inside = line < line_count && place != kOutside;
    terms[k] = inside ? term(Down ? line : place, Down ? place : line) : Colour{};
  }
#pragma unroll
  for (int k = 0; k < kChunk; ++k) {
    const unsigned i = k * kWindowThreads + threadIdx.x;
    lines[line_of(i)][slot(place_of(i))] = Down ? terms[k] : windows.weighting.term(terms[k]);
  }
  __syncthreads();

  const int start = threadIdx.x % kChunks * kChunk;
  Colour* const own = lines[threadIdx.x / kChunks] + slot(start);
  const auto at = [&](int i) { return own[slot(i)]; };
  if (windows.radius >= kChunk) {
    own[kChunk] = chunk_total(at);
    __syncthreads();
  }
  Chunk sums{};
  if (start < windows.length) {
    sums = window_sums(
        at, [&](int k) { return own[slot(k * kChunk) + kChunk]; }, 2 * windows.radius + 1);
  }
  __syncthreads();
#pragma unroll
  for (int j = 0; j < kChunk; ++j) own[j] = sums[j];
  __syncthreads();

#pragma unroll
  for (int k = 0; k < kChunk; ++k) {
    const unsigned i = k * kWindowThreads + threadIdx.x;
    const int line = first_line + line_of(i);
    const int place = first_place + place_of(i);
    if (place_of(i) >= windows.length || line >= line_count || place >= line_length) continue;
    put(Down ? line : place, Down ? place : line, lines[line_of(i)][slot(place_of(i))]);
  }
}

template <class Pixel, int Lines>
__global__ void __launch_bounds__(kWindowThreads, 4)
    sum_rows(View<const Pixel> in, View<Colour> sums, Windows windows) {
  sum_windows<false, Lines>(
      {in.width, in.height}, windows, [&](int x, int y) { return widened(in(x, y)); },
      [&](int x, int y, Colour sum) { sums(x, y) = sum; });
}

template <class Pixel, int Lines>
__global__ void __launch_bounds__(kWindowThreads, 4)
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
