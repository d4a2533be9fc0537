#include "gpu/core/shapes.hpp"

#include <algorithm>

namespace gridlens {
namespace {

Launch covering(Size domain, Size tile, Size block, int shared_bytes = 0) {
  Launch launch;
  launch.grid = tiles_over(domain, tile);
  launch.block = block;
  launch.shared_bytes = shared_bytes;
  launch.tile = tile;
  launch.domain = domain;
  launch.slice = launch.grid;
  return launch;
}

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

Launch choose_blur_launch(const Pass& blur, const GpuModel& gpu) {
  const Launch any = blur_launch(blur, gpu, kBlurStepRows, false);
  const int resident = std::clamp(gpu.shared_per_sm / (any.shared_bytes + 1024), 1,
                                  blur.in_format == Format::kRgba ? 2 : 4);
  const int tiles_down = std::max(1, gpu.sms * resident / any.grid.width);
  const int height = round_up(ceil_div(blur.in.height, tiles_down), kBlurStepRows);
  return blur_launch(blur, gpu, height, blur.radius > height);
}

}  // namespace

Launch naive_launch(const Pass& pass, Size block, const GpuModel& gpu) {
  Launch launch = covering(pass.operation == Operation::kPool ? pass.out : pass.in, block, block);
  if (pass.operation != Operation::kBlur) return launch;

  // A naive blur can take many seconds, and a display watchdog allows about two. So the grid is
  // sent in slices of some tens of milliseconds each. A warp that spans many rows pays for each.
  constexpr i64 kWarpReadsPerSm = 10'000'000;
  const i64 side = (2 * pass.radius) + 1;
  const int warps = ceil_div(block.width * block.height, kWarpSize);
  const int rows_per_warp = std::min(block.height, ceil_div(kWarpSize, block.width));
  const i64 block_reads = side * side * warps * ceil_div(rows_per_warp, 2);
  const i64 blocks = gpu.sms * std::max<i64>(1, kWarpReadsPerSm / block_reads);
  if (blocks < launch.grid.area()) {
    launch.slice.width = static_cast<int>(std::min<i64>(blocks, launch.grid.width));
    launch.slice.height = static_cast<int>(blocks / launch.slice.width);
  }
  return launch;
}

Launch blur_launch(const Pass& blur, const GpuModel& gpu, int tile_height, bool banded) {
  const int per_thread = blur_columns(blur.in_format);
  const int threads = round_up((kBlurWidth + (2 * blur_halo(blur.radius))) / per_thread, kWarpSize);
  const int row_bytes =
      4 * blur_row_words(threads * per_thread, sum_planes(blur.in_format, blur.opaque));
  const int rows = kBlurStepRows * row_bytes <= gpu.shared_per_block ? kBlurStepRows : kQuad;
  Launch launch = covering(blur.in, {kBlurWidth, tile_height}, {threads, 1}, rows * row_bytes);
  launch.step_rows = rows;
  if (banded) launch.bands = ((2 * blur.radius) + 1 + (tile_height / 2)) / tile_height;
  return launch;
}

Launch tuned_launch(const Pass& pass, const GpuModel& gpu) {
  switch (pass.operation) {
    case Operation::kBlur: return choose_blur_launch(pass, gpu);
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
  pass.launch = covering(blur.in, {kBandThreads * blur_columns(blur.in_format), height},
                         {kBandThreads, 1});
  // The last tile's window reaches into bands below the picture.
  pass.launch.grid.height += blur.launch.bands - 1;
  pass.launch.top = -blur.radius - 1;
  pass.launch.slice = pass.launch.grid;
  return pass;
}

}  // namespace gridlens
