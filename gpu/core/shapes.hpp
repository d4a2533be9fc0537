// Launch shapes, and the constants on which they and the tuned kernels agree.
#pragma once

#include "gpu/core/pass.hpp"

namespace gridlens {

/// Pixels in a 16-byte access.
constexpr int kQuad = 4;

constexpr int kPointBlockWidth = 32;
constexpr int kPointBlockHeight = 8;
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
/// Up to this radius a column's sum fits in 16 bits, a window has fewer than 2^16 pixels, and its
/// sum of colour × alpha fits in 32 bits.
constexpr int kMaxNarrowRadius = 127;
/// The words that hold a column's sums: red and blue share one where they can.
constexpr int sum_words(const Pass& blur) {
  const int planes = sum_planes(blur.in_format, blur.opaque);
  return planes == 3 && blur.radius <= kMaxNarrowRadius ? 2 : planes;
}
/// The registers that a thread of the blur may use: as few as it needs not to spill, which is more
/// before compute capability 9.
GRIDLENS_SHARED constexpr int blur_registers(int planes, int words, int major) {
  const int extra = major < 9 ? 16 : 0;
  if (planes == 1) return 64 + extra;
  if (planes == 2) return 96 + extra;
  return words == 2 ? 80 + extra : 128;
}
/// Columns read on each side of a blur tile: the radius, rounded up to keep loads aligned.
GRIDLENS_SHARED constexpr int blur_halo(int radius) { return round_up(radius, 16); }
/// Words from one row of sums to the next. With two quads of rows, an extra quad of words puts them
/// on different banks for reading by column.
GRIDLENS_SHARED constexpr int blur_row_words(int columns, int words, int rows) {
  return kQuad * ((((columns * words) + rows) / kQuad) - 1);
}

/// Up to this radius, an opaque picture's grey and blur are one pass over square tiles. Past it
/// their halos cost more than a second pass does.
constexpr int kMaxGreyBlurRadius = 20;
constexpr int kGreyBlurSpan = 128;  ///< A tile with its halo.
constexpr int kGreyBlurWarps = 8;
GRIDLENS_SHARED constexpr int grey_blur_halo(int radius) { return round_up(radius, kQuad); }
// Both pitches are odd, which spreads a column over the banks: in words of four grey bytes, and in
// double words of four sums.
constexpr int kGreyRowWords = (kGreyBlurSpan / kQuad) + 1;
GRIDLENS_SHARED constexpr int grey_sums_pitch(int side) { return (side / kQuad) + 1; }

// The general kernels.
constexpr Size kFloatBlock{32, 8};
constexpr int kFloatRows = 4;  ///< Pixels that a thread has in flight, a block's height apart.
constexpr int kFloatTile = 32;
constexpr int kMomentRows = 8;  ///< Likewise; at 8 bits they are quads.
constexpr int kWindowThreads = 256;
constexpr Size kBc1Threads{32, 4};

/// The float blur's block works on so many rows or columns at once: fewer and longer ones for a
/// wide window.
constexpr int window_lines(int radius) {
  if (radius <= 32) return 8;
  return radius <= 96 ? 4 : 2;
}
/// The slots of shared memory for one line: nine for each chunk of eight, and so many more that
/// neighbouring lines begin on different banks.
GRIDLENS_SHARED constexpr int window_pitch(int lines) {
  return (9 * kWindowThreads / lines) + (8 / lines);
}

/// The lanes that share a cell of a float pool.
GRIDLENS_SHARED constexpr int pool_lanes(int cell) {
  int lanes = 1;
  while (2 * lanes < cell && lanes < kWarpSize) lanes *= 2;
  return lanes;
}

Launch covering(Size domain, Size tile, Size block, int shared_bytes = 0);

Launch tuned_launch(const Pass& pass, const GpuModel& gpu);

/// A tuned blur with tiles of the given height, starting from band sums or not.
Launch blur_launch(const Pass& blur, const GpuModel& gpu, int tile_height, bool banded);

/// The pass that makes the band sums that a blur's launch asks for.
Pass band_sums_for(const Pass& blur);

}  // namespace gridlens
