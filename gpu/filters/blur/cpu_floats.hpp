#pragma once

#include <algorithm>

#include "gpu/filters/blur/blur.hpp"
#include "gpu/filters/common/cpu_kernel.hpp"

namespace gridlens {

/// How a thread's scratch memory is laid out for the blur of floats, in pixels: a ring of rows of
/// sums, a row of counts, and the terms and totals of the rows that are being summed.
struct BlurRing {
  static constexpr int kMostRowsAtOnce = 4;

  explicit BlurRing(int radius)
      : chunks(ceil_div(2 * radius, kChunk) + 1),
        width(std::max(256, (40'000 / rows()) & ~63)),
        pitch(width + 4),  // So that a column's lines do not share one set of the cache.
        line(width + (chunks * kChunk)) {}

  /// Each chunk's eight, and then its total.
  [[nodiscard]] int rows() const { return chunks * (kChunk + 1); }
  [[nodiscard]] std::size_t words() const {
    return 4 * static_cast<std::size_t>(((rows() + 1) * pitch) +
                                        (kMostRowsAtOnce * (line + (line / kChunk))));
  }

  int chunks;
  int width;
  int pitch;
  int line;  ///< A row of the strip with its halo.
};

CpuKernel float_blur_kernel(const Pass& pass);

}  // namespace gridlens
