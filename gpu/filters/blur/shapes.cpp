#include "gpu/filters/blur/shapes.hpp"

#include <algorithm>

namespace gridlens {
namespace {

using filters::blur::Arguments;

/// The height of a blur's tiles where there are many waves of them.
constexpr int kShortTile = 24;

/// With tiles of the given height, which start from band sums or not.
Pass with_tiles(Pass blur, const GpuModel& gpu, int tile_height, bool banded) {
  auto& [radius, step_rows, alternates, bands, runs] = blur.arguments.as<Arguments>();
  const int per_thread = blur_columns(blur);
  const int threads =
      round_up(((runs * kBlurWidth) + (2 * blur_halo(radius))) / per_thread, kWarpSize);
  const auto bytes = [&](int rows) {
    return 4 * rows * blur_row_words(threads * per_thread, sum_words(blur), rows);
  };
  const int rows = bytes(kBlurStepRows) <= gpu.shared_per_block ? kBlurStepRows : kQuad;
  blur.launch = covering(blur.in, {runs * kBlurWidth, tile_height}, {threads, 1}, bytes(rows));
  step_rows = rows;
  // Neighbours that walk towards each other want the rows that they share at the same moment, and
  // the second finds them in the cache. A short tile's window can span it, and then walking in step
  // does better: the row that leaves one tile's window is entering the next one's.
  const bool in_step = tile_height == kShortTile && radius >= kShortTile / 2 && radius < kShortTile;
  alternates = !banded && !in_step;
  if (banded) bands = ((2 * radius) + 1 + (tile_height / 2)) / tile_height;
  return blur;
}

}  // namespace

std::optional<banded::Shape> box_shape(int radius, bool opaque, bool light) {
  using Shapes = std::span<const banded::Shape>;
  if (light) return shape_for(opaque ? Shapes(kLightBoxShapes) : kAlphaLightBoxShapes, radius);
  return shape_for(opaque ? Shapes(kBoxShapes) : kAlphaBoxShapes, radius);
}

std::optional<banded::Shape> box_shape(const Pass& blur) {
  if (blur.in_format != Format::kRgba || blur.point.grey) return std::nullopt;
  return box_shape(radius_of(blur), blur.opaque, blur.light);
}

Launch grey_blur_launch(const Pass& pass) {
  const int side = kGreyBlurSpan - (2 * grey_blur_halo(radius_of(pass)));
  return covering(pass.in, {side, side}, {kWarpSize, kGreyBlurWarps},
                  kGreyBlurSpan * ((4 * kGreyRowWords) + (8 * grey_sums_pitch(side))));
}

/// A tile pays for a window's height of rows before its first, so tall tiles do the least work:
/// one wave of them that just fills the GPU. But a wave lasts as long as its slowest tile, so
/// where the window is small, several waves of short tiles finish sooner.
Pass shaped_for_running_sums(Pass blur, const GpuModel& gpu) {
  const int radius = radius_of(blur);
  // The widest halos are as wide as a run, so two runs share them where an SM has the registers.
  constexpr int kMinSharedRadius = 145;
  if (sum_words(blur) == 3 && radius >= kMinSharedRadius && gpu.major == 9) {
    blur.arguments.as<Arguments>().runs = 2;
  }
  constexpr int kReservedShared = 1024;
  constexpr int kMaxShortRadius = 32;
  constexpr int kMinBandedRadius = 48;

  const Launch any = with_tiles(blur, gpu, kBlurStepRows, false).launch;
  const int threads = any.block.width;
  const int registers =
      blur_registers(sum_planes(blur.in_format, blur.opaque), blur_columns(blur), gpu.major);
  const int by_resources =
      std::min({gpu.shared_per_sm / (any.shared_bytes + kReservedShared),
                kRegistersPerSm / (threads * registers), gpu.threads_per_sm / threads});
  // More blocks than this hide no more latency, and make the tiles shorter.
  const int resident = std::clamp(by_resources, 1, blur.in_format == Format::kRgba ? 2 : 4);
  const int tiles_down = std::max(1, gpu.sms * resident / any.grid.width);
  const int tall = round_up(ceil_div(blur.in.height, tiles_down), kBlurStepRows);
  const int low = round_up(std::max(kShortTile, radius + 4), kBlurStepRows);
  if (resident > 1 && radius <= kMaxShortRadius && tall >= std::max(3 * low, 8 * radius)) {
    return with_tiles(blur, gpu, low, false);
  }
  return with_tiles(blur, gpu, tall, radius >= kMinBandedRadius && 4 * radius >= 5 * tall);
}

/// A line's last chunks only lie in the others' windows.
Launch window_launch(const Pass& pass) {
  const int lines = window_lines(radius_of(pass));
  const int length = kChunk * ((kWindowThreads / lines) - ceil_div(2 * radius_of(pass), kChunk));
  return covering(pass.in, pass.prepares ? Size{length, lines} : Size{lines, length},
                  {kWindowThreads, 1},
                  lines * window_pitch(lines) * static_cast<int>(sizeof(Colour)));
}

Launch band_sums_launch(const Pass& blur) {
  Launch launch = covering(blur.in, {kBandThreads * blur_columns(blur), blur.launch.tile.height},
                           {kBandThreads, 1});
  // The last tile's window reaches into bands below the picture.
  launch.grid.height += blur.arguments.as<Arguments>().bands - 1;
  launch.top = -radius_of(blur) - 1;
  launch.slice = launch.grid;
  return launch;
}

}  // namespace gridlens
