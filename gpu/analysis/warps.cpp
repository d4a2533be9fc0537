#include "gpu/analysis/warps.hpp"

namespace gridlens {

Thread thread_in(const Launch& launch, Index block, int id) {
  const Index thread{id % launch.block.width, id / launch.block.width};
  const Index place{(block.x * launch.block.width) + thread.x,
                    (block.y * launch.block.height) + thread.y};
  return {block, thread, id, launch.mapping == Mapping::kColumn ? place.transposed() : place,
          place.x < launch.domain.width && place.y < launch.domain.height};
}

Thread thread_at(const Launch& launch, Index place) {
  const auto [across, down] = launch.block;
  const int x = std::clamp(place.x, 0, (launch.grid.width * across) - 1);
  const int y = std::clamp(place.y, 0, (launch.grid.height * down) - 1);
  return thread_in(launch, {x / across, y / down}, (y % down * across) + (x % across));
}

int lanes_of(const Launch& launch, int warp) {
  return std::min(launch.block_threads() - (warp * kWarpSize), kWarpSize);
}

int active_lanes(const Launch& launch, const WarpId& warp) {
  const auto [across, down] = launch.block;
  const int columns = std::min(launch.domain.width - (warp.block.x * across), across);
  const int rows = std::min(launch.domain.height - (warp.block.y * down), down);
  const auto active_before = [&](int id) {
    return id / across >= rows ? rows * columns
                               : (id / across * columns) + std::min(id % across, columns);
  };
  return active_before((warp.warp + 1) * kWarpSize) - active_before(warp.warp * kWarpSize);
}

WarpKind kind_of(const Launch& launch, const WarpId& warp) {
  const int active = active_lanes(launch, warp);
  if (active == 0) return WarpKind::kIdle;
  return active == lanes_of(launch, warp.warp) ? WarpKind::kFull : WarpKind::kDivergent;
}

LaunchCounts count_launch(const Launch& launch) {
  const i64 blocks = launch.grid.area();
  LaunchCounts counts{blocks, launch.threads(), launch.domain.area(), blocks * launch.warps()};
  const auto add = [&](Index block, int copies) {
    for (int warp = 0; warp < launch.warps(); ++warp) {
      const WarpKind kind = kind_of(launch, {block, warp});
      if (kind == WarpKind::kDivergent) counts.divergent_warps += copies;
      if (kind == WarpKind::kIdle) counts.idle_warps += copies;
    }
  };
  // Only the last column and row of blocks overhang, and each is alike up to the corner.
  const Index last{launch.grid.width - 1, launch.grid.height - 1};
  add({last.x, 0}, last.y);
  add({0, last.y}, last.x);
  add(last, 1);
  return counts;
}

}  // namespace gridlens
