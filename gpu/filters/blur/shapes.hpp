// The tuned blur's launch shapes, and the constants on which they and its kernels agree.
#pragma once

#include "gpu/core/tiles.hpp"
#include "gpu/filters/blur/blur.hpp"
#include "gpu/filters/common/banded/launch.hpp"

namespace gridlens {

using filters::blur::radius_of;
using filters::blur::window_count;

// A small window is two products on the tensor cores.
inline constexpr std::array kBoxShapes{banded::Shape{8, 3, 6}, banded::Shape{16, 3, 4},
                                       banded::Shape{32, 3, 3}};
inline constexpr std::array kAlphaBoxShapes{banded::Shape{8, 8, 4, 4, 2}};
inline constexpr std::array kLightBoxShapes{banded::Shape{8, 12, 4}, banded::Shape{16, 12, 2}};
inline constexpr std::array kAlphaLightBoxShapes{banded::Shape{8, 16, 3}};

std::optional<banded::Shape> box_shape(int radius, bool opaque, bool light);
/// Nothing if the pass has another kernel.
std::optional<banded::Shape> box_shape(const Pass& blur);

/// Pixels that one lane slides the blur window over. It is odd so that the lanes of a warp, a run
/// apart, fall on different shared-memory banks.
constexpr int kBlurRun = 15;
constexpr int kBlurWidth = kBlurRun * kWarpSize;
constexpr int kBlurStepRows = 8;
constexpr int kBandThreads = 128;

/// Up to this radius a column's sum fits in 16 bits, a window has fewer than 2^16 pixels, and its
/// sum of colour × alpha fits in 32 bits.
constexpr int kMaxNarrowRadius = 127;
/// Columns whose running sums one thread of the blur keeps. A wide window with alpha needs so many
/// registers that it has half the threads.
inline int blur_columns(const Pass& blur) {
  return blur.in_format == Format::kRgba && (blur.opaque || radius_of(blur) <= kMaxNarrowRadius)
             ? 2
             : 4;
}

/// The words that hold a column's sums: red and blue share one where they can.
inline int sum_words(const Pass& blur) {
  const int planes = sum_planes(blur.in_format, blur.opaque);
  return planes == 3 && radius_of(blur) <= kMaxNarrowRadius ? 2 : planes;
}
/// The registers that a thread of the blur may use: as few as it needs not to spill, which is more
/// before compute capability 9.
GRIDLENS_SHARED constexpr int blur_registers(int planes, int columns, int major) {
  if (planes * columns == 16) return 255;
  if (major < 9) return planes == 1 ? 96 : 128;
  if (planes == 1) return 64;
  if (planes == 2) return 96;
  return planes == 3 ? 80 : 128;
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

constexpr int kWindowThreads = 256;  ///< In a block of the float blur.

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

/// The words that a band-sums pass writes: a row for each band.
inline Size band_table_size(const Pass& band_sums) {
  return {round_up(band_sums.in.width, kQuad) * sum_words(band_sums), band_sums.launch.grid.height};
}

/// For either of the float blur's two passes.
Launch window_launch(const Pass& pass);
Launch grey_blur_launch(const Pass& pass);
/// The pass with its launch and its arguments for the kernel of running sums.
Pass shaped_for_running_sums(Pass blur, const GpuModel& gpu);
/// The launch of the band sums that such a pass asks for.
Launch band_sums_launch(const Pass& blur);

}  // namespace gridlens
