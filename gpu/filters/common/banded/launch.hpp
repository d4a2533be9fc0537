// The shapes in which banded.cuh runs.
#pragma once

#include <algorithm>
#include <optional>
#include <span>

#include "gpu/core/gpus.hpp"
#include "gpu/core/launch.hpp"
#include "gpu/core/tiles.hpp"

namespace gridlens::banded {

constexpr int kSide = 16;  ///< Of the square that a warp writes at each step.
constexpr int kMostReach = 32;
/// For a Mix's own tables, at the start of the shared memory.
constexpr int kTableBytes = 1536;

/// One of a Mix's kernels.
struct Shape {
  [[nodiscard]] constexpr int tile_width() const { return warps * kSide; }
  /// In quads. It is 4 more than a multiple of 8, which puts neighbouring rows on different banks.
  [[nodiscard]] constexpr int pitch() const { return ((tile_width() + (2 * halo)) / kQuad) | 4; }
  /// As many as leave a thread the registers that it needs, which is more before Hopper.
  [[nodiscard]] constexpr int blocks_per_sm(int major) const {
    return std::max(blocks - (major < 9 ? 1 : 0), 1);
  }

  /// Whole waves of tiles, and few of them, since each tile begins with its halo.
  [[nodiscard]] Launch launch(Size picture, const GpuModel& gpu) const {
    constexpr int kTallest = 1024;
    const int shared = kTableBytes + (kSide * pitch() * round_up(words, 4) * 4);
    const int resident = std::min(blocks_per_sm(gpu.major), gpu.shared_per_sm / (shared + 1024));
    const int down =
        std::max(waves * resident * gpu.sms / ceil_div(picture.width, tile_width()), 1);
    const int height = std::min(round_up(ceil_div(picture.height, down), kSide), kTallest);
    return covering(picture, {tile_width(), height}, {kWarpSize, warps}, shared);
  }

  int halo;    ///< A multiple of 8.
  int words;   ///< That hold a quad of pixels in shared memory.
  int blocks;  ///< That share an SM of Hopper's, which sets the registers that a thread may have.
  int warps = 4;
  int waves = 1;
};

/// The first whose halo reaches so far.
inline std::optional<Shape> shape_for(std::span<const Shape> shapes, int reach) {
  const auto found = std::ranges::find_if(shapes, [&](Shape shape) { return shape.halo >= reach; });
  return found == shapes.end() ? std::nullopt : std::optional(*found);
}

}  // namespace gridlens::banded
