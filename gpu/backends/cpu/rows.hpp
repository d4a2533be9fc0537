// The CPU's kernels. Each does one thread's share of a pass.
#pragma once

#include "gpu/core/pass.hpp"
#include "gpu/core/pixels/bc1_block.hpp"
#include "gpu/core/principal_axis.hpp"

namespace gridlens {

struct Share {
  const void* in = nullptr;
  void* out = nullptr;
  int first_row = 0;  ///< Of the output.
  int end_row = 0;
  i32* scratch = nullptr;      ///< This thread's own, aligned.
  Moments* moments = nullptr;  ///< Likewise, and zero at first.
  const Axis* axis = nullptr;
  Bc1Block* blocks = nullptr;
};

/// The transpose moves tiles of this side, so its shares begin at multiples of it.
constexpr int kCpuTile = 64;

/// The most that a window can reach outside a row, rounded up to keep rows of sums aligned.
constexpr int kSumsMargin = round_up(kMaxRadius + 1, kRowAlignment);

/// Words from one plane of sums to the next.
constexpr int sums_pitch(int width) { return round_up(width, kRowAlignment) + (2 * kSumsMargin); }

/// Room for seven planes of sums, and for two more rows.
constexpr std::size_t scratch_words(const Pass& pass) {
  return 9 * static_cast<std::size_t>(sums_pitch(pass.in.width));
}

void point_rows(const Pass& pass, const Share& share);
void transpose_rows(const Pass& pass, const Share& share);
void blur_rows(const Pass& pass, const Share& share);
void pool_rows(const Pass& pass, const Share& share);

// The general passes.
void convert_rows(const Pass& pass, const Share& share);
void sample_rows(const Pass& pass, const Share& share);
void moment_rows(const Pass& pass, const Share& share);
void principal_grey_rows(const Pass& pass, const Share& share);
void bc1_rows(const Pass& pass, const Share& share);
/// Channels and grey, or a transpose.
void float_point_rows(const Pass& pass, const Share& share);
void float_blur_rows(const Pass& pass, const Share& share);
void float_pool_rows(const Pass& pass, const Share& share);

}  // namespace gridlens
