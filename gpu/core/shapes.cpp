#include "gpu/core/shapes.hpp"

#include <algorithm>

#include "gpu/core/pixels/bc1_block.hpp"
#include "gpu/core/principal_axis.hpp"
#include "gpu/core/sampling.hpp"

namespace gridlens {
namespace {

/// The height of a blur's tiles where there are many waves of them.
constexpr int kShortTile = 24;

Launch pool_launch(const Pass& pass) {
  if (pass.cell == 2) {
    return covering(pass.in, {kPointBlockWidth * 2 * kQuad, kPointBlockHeight * 2},
                    {kPointBlockWidth, kPointBlockHeight});
  }
  // Whole quads of cells, so that both the loads and the stores are aligned.
  constexpr int kColumns = kPoolThreads * kQuad;
  const int cells = kColumns / pass.cell / kQuad * kQuad;
  return covering(pass.in, {cells * pass.cell, pass.cell}, {kPoolThreads, 1},
                  sum_planes(Format::kRgba, pass.opaque) * kColumns * 4);
}

Launch grey_blur_launch(const Pass& pass) {
  const int side = kGreyBlurSpan - (2 * grey_blur_halo(pass.radius));
  return covering(pass.in, {side, side}, {kWarpSize, kGreyBlurWarps},
                  kGreyBlurSpan * ((4 * kGreyRowWords) + (8 * grey_sums_pitch(side))));
}

/// A tile pays for a window's height of rows before its first, so tall tiles do the least work:
/// one wave of them that just fills the GPU. But a wave lasts as long as its slowest tile, so
/// where the window is small, several waves of short tiles finish sooner.
Launch choose_blur_launch(const Pass& blur, const GpuModel& gpu) {
  constexpr int kReservedShared = 1024;
  constexpr int kMaxShortRadius = 32;
  constexpr int kMinBandedRadius = 48;

  const Launch any = blur_launch(blur, gpu, kBlurStepRows, false);
  const int threads = any.block.width;
  const int registers =
      blur_registers(sum_planes(blur.in_format, blur.opaque), sum_words(blur), gpu.major);
  const int by_resources =
      std::min({gpu.shared_per_sm / (any.shared_bytes + kReservedShared),
                kRegistersPerSm / (threads * registers), gpu.threads_per_sm / threads});
  // More blocks than this hide no more latency, and make the tiles shorter.
  const int resident = std::clamp(by_resources, 1, blur.in_format == Format::kRgba ? 2 : 4);
  const int tiles_down = std::max(1, gpu.sms * resident / any.grid.width);
  const int tall = round_up(ceil_div(blur.in.height, tiles_down), kBlurStepRows);
  const int low = round_up(std::max(kShortTile, blur.radius + 4), kBlurStepRows);
  if (resident > 1 && blur.radius <= kMaxShortRadius &&
      tall >= std::max(3 * low, 8 * blur.radius)) {
    return blur_launch(blur, gpu, low, false);
  }
  return blur_launch(blur, gpu, tall,
                     blur.radius >= kMinBandedRadius && 4 * blur.radius >= 5 * tall);
}

/// A line's last chunks only lie in the others' windows.
Launch window_launch(const Pass& pass) {
  const int lines = window_lines(pass.radius);
  const int length = kChunk * ((kWindowThreads / lines) - ceil_div(2 * pass.radius, kChunk));
  return covering(pass.in, pass.prepares() ? Size{length, lines} : Size{lines, length},
                  {kWindowThreads, 1},
                  lines * window_pitch(lines) * static_cast<int>(sizeof(Colour)));
}

Launch general_launch(const Pass& pass) {
  const auto [across, down] = kFloatBlock;
  const int pixels = is_float(pass.in_format) ? 1 : kQuad;
  switch (pass.operation) {
    case Operation::kRowSums:
    case Operation::kBlur: return window_launch(pass);
    case Operation::kMoments:
      return covering(pass.in, {across * pixels, down * kMomentRows}, kFloatBlock,
                      down * static_cast<int>(sizeof(Moments)));
    case Operation::kPoint:
      return covering(pass.in, {across * pixels, down * kFloatRows}, kFloatBlock);
    case Operation::kPool:
      return covering(pass.out, {across / pool_lanes(pass.cell), down}, kFloatBlock);
    case Operation::kBc1:
      return covering(pass.in, {kBc1Threads.width * kBc1Side, kBc1Threads.height * kBc1Side},
                      kBc1Threads);
    case Operation::kSample:
      return covering(
          pass.out, {kFloatTile, kFloatTile}, kFloatBlock,
          2 * kFloatTile * static_cast<int>(pass.textured() ? sizeof(float) : sizeof(Taps)));
    case Operation::kTranspose:
      return covering(
          pass.in, {kFloatTile, kFloatTile}, kFloatBlock,
          kFloatTile * (kFloatTile + 1) * static_cast<int>(bytes_per_pixel(pass.in_format)));
    default: return covering(pass.in, {kFloatTile, kFloatTile}, kFloatBlock);
  }
}

}  // namespace

Launch covering(Size domain, Size tile, Size block, int shared_bytes) {
  Launch launch;
  launch.grid = tiles_over(domain, tile);
  launch.block = block;
  launch.shared_bytes = shared_bytes;
  launch.tile = tile;
  launch.domain = domain;
  launch.slice = launch.grid;
  return launch;
}

Launch blur_launch(const Pass& blur, const GpuModel& gpu, int tile_height, bool banded) {
  const int per_thread = blur_columns(blur.in_format);
  const int threads = round_up((kBlurWidth + (2 * blur_halo(blur.radius))) / per_thread, kWarpSize);
  const auto bytes = [&](int rows) {
    return 4 * rows * blur_row_words(threads * per_thread, sum_words(blur), rows);
  };
  const int rows = bytes(kBlurStepRows) <= gpu.shared_per_block ? kBlurStepRows : kQuad;
  Launch launch = covering(blur.in, {kBlurWidth, tile_height}, {threads, 1}, bytes(rows));
  launch.step_rows = rows;
  // Neighbours that walk towards each other want the rows that they share at the same moment, and
  // the second finds them in the cache. A short tile's window can span it, and then walking in step
  // does better: the row that leaves one tile's window is entering the next one's.
  const bool in_step =
      tile_height == kShortTile && blur.radius >= kShortTile / 2 && blur.radius < kShortTile;
  launch.alternates = !banded && !in_step;
  if (banded) launch.bands = ((2 * blur.radius) + 1 + (tile_height / 2)) / tile_height;
  return launch;
}

Launch tuned_launch(const Pass& pass, const GpuModel& gpu) {
  if (pass.general()) return general_launch(pass);
  switch (pass.operation) {
    case Operation::kBlur:
      return pass.point.grey ? grey_blur_launch(pass) : choose_blur_launch(pass, gpu);
    case Operation::kPool: return pool_launch(pass);
    case Operation::kTranspose:
      return covering(
          pass.in, {kTransposeTile, kTransposeTile},
          {kTransposeTile / kQuad, kTransposeTile / kQuad},
          kTransposeTile * kTransposeTile * static_cast<int>(bytes_per_pixel(pass.out_format)));
    default:
      return covering(pass.in, {kPointBlockWidth * kQuad, kPointBlockHeight * kPointRows},
                      {kPointBlockWidth, kPointBlockHeight});
  }
}

Pass band_sums_for(const Pass& blur) {
  Pass pass = blur;
  pass.operation = Operation::kBandSums;
  pass.out = pass.in;
  pass.out_format = pass.in_format;
  pass.point = {};
  pass.transposes = false;
  const int height = blur.launch.tile.height;
  pass.launch =
      covering(blur.in, {kBandThreads * blur_columns(blur.in_format), height}, {kBandThreads, 1});
  // The last tile's window reaches into bands below the picture.
  pass.launch.grid.height += blur.launch.bands - 1;
  pass.launch.top = -blur.radius - 1;
  pass.launch.slice = pass.launch.grid;
  return pass;
}

}  // namespace gridlens
