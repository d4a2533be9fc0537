// Launch shapes, and the constants on which they and the tuned kernels agree.
#pragma once

#include "gpu/core/plan.hpp"

namespace gridlens {

/// Pixels in a 16-byte access.
constexpr int kQuad = 4;

constexpr int kPointBlockWidth = 64;
constexpr int kPointBlockHeight = 4;
constexpr int kPointRows = 4;  ///< Quads that a thread has in flight.

constexpr int kTransposeTile = 64;

constexpr int kPoolThreads = 256;

/// Pixels that one lane slides the blur window over. It is odd so that the lanes of a warp, a run
/// apart, fall on different shared-memory banks.
constexpr int kBlurRun = 15;
constexpr int kBlurWidth = kBlurRun * kWarpSize;
constexpr int kBlurStepRows = 8;
constexpr int kBandThreads = 128;

/// Columns whose running sums one thread of the blur keeps.
GRIDLENS_SHARED constexpr int blur_columns(Format format) {
  return format == Format::kRgba ? 2 : 4;
}
/// Sums per pixel: one for each colour, and one for alpha where it varies.
GRIDLENS_SHARED constexpr int sum_planes(Format format, bool opaque) {
  return (format == Format::kRgba ? 3 : 1) + (opaque ? 0 : 1);
}
/// Columns read on each side of a blur tile: the radius, rounded up to keep loads aligned.
GRIDLENS_SHARED constexpr int blur_halo(int radius) { return round_up(radius, 16); }
/// Words from one row of sums to the next. The extra quad shifts the banks for reading by column.
GRIDLENS_SHARED constexpr int blur_row_words(int columns, int planes) {
  return (columns * planes) + kQuad;
}

Launch naive_launch(const Pass& pass, Size block, const GpuModel& gpu);
Launch tuned_launch(const Pass& pass, const GpuModel& gpu);

/// A tuned blur with tiles of the given height, starting from band sums or not.
Launch blur_launch(const Pass& blur, const GpuModel& gpu, int tile_height, bool banded);

/// The pass that makes the band sums that a blur's launch asks for.
Pass band_sums_for(const Pass& blur);

}  // namespace gridlens
