// Means of float pixels, weighted by alpha. Nothing here subtracts, so a NaN or a huge value bears
// only on the windows that hold it.
#pragma once

#include <array>

#include "gpu/core/arithmetic.hpp"
#include "gpu/core/colour.hpp"

namespace gridlens {

struct Weighting {
  bool opaque = true;
  float gain = 1;  ///< A power of two that keeps sums of huge values finite.

  /// What a pixel adds to a sum. A clear one adds nothing, whatever its colour.
  [[nodiscard]] GRIDLENS_SHARED Colour term(Colour c) const {
    if (opaque) return c * gain;
    return c[3] == 0 ? Colour{} : with_alpha_of(c * c[3], c) * gain;
  }

  /// `full` is the alpha that is opaque.
  [[nodiscard]] GRIDLENS_SHARED Colour mean(Colour sum, float count, float full = 1) const {
    if (opaque) return with_alpha_of(sum / (count * gain), all(full));
    return sum[3] == 0 ? Colour{} : sum / Colour{sum[3], sum[3], sum[3], count * gain};
  }
};

/// The windows that are summed together.
constexpr int kChunk = 8;
using Chunk = std::array<Colour, kChunk>;

/// The sum of the terms at(0) to at(7).
template <class At>
GRIDLENS_SHARED Colour chunk_total(At at) {
  return ((at(0) + at(1)) + (at(2) + at(3))) + ((at(4) + at(5)) + (at(6) + at(7)));
}

/// The sums of the eight windows that begin at the terms at(0) to at(7). total(k) is the
/// chunk_total from at(8·k) on. A window is the rest of the first chunk, some whole chunks, and the
/// start of what follows, so that no term goes through more than eighty roundings.
template <class At, class Total>
GRIDLENS_SHARED inline Chunk window_sums(At at, Total total, int length) {
  Chunk sums{};
  if (length < kChunk) {
    for (int i = 0; i < length; ++i) {
      for (std::size_t j = 0; j < kChunk; ++j) sums[j] = sums[j] + at(i + static_cast<int>(j));
    }
    return sums;
  }
  Colour head{};
  for (int j = kChunk - 1; j >= 0; --j) sums[static_cast<std::size_t>(j)] = head = head + at(j);
  Colour rest{};
  for (int k = 1; k < length / kChunk; ++k) rest = rest + total(k);
  for (int i = length / kChunk * kChunk; i < length - 1; ++i) rest = rest + at(i);
  for (std::size_t j = 0; j < kChunk; ++j) {  // An odd length ends past its whole chunks.
    rest = rest + at(length - 1 + static_cast<int>(j));
    sums[j] = sums[j] + rest;
  }
  return sums;
}

/// How many pixels a blur's window counts along one axis.
GRIDLENS_SHARED constexpr int window_count(int index, int radius, int length, Border border) {
  return border == Border::kShrink ? positions_inside(index, radius, length) : (2 * radius) + 1;
}

/// A pool's cell is summed in doubles, as it may have 65,536 terms.
struct CellSum {
  std::array<double, 4> parts{};

  GRIDLENS_SHARED void add(Colour term) {
    for (int c = 0; c < 4; ++c) parts[static_cast<std::size_t>(c)] += term[c];
  }
  [[nodiscard]] GRIDLENS_SHARED Colour rounded() const {
    return Colour{static_cast<float>(parts[0]), static_cast<float>(parts[1]),
                  static_cast<float>(parts[2]), static_cast<float>(parts[3])};
  }
};

}  // namespace gridlens
