// The threads and warps of a launch with one thread per pixel. Places are along the kernel's own
// axes, which column mapping turns across the picture's.
#pragma once

#include "gpu/core/launch.hpp"

namespace gridlens {

/// A warp is divergent when the bounds check splits it, and idle when none of its threads passes.
enum class WarpKind : u8 { kFull, kDivergent, kIdle };
inline constexpr std::array kWarpKindNames{"full", "divergent", "idle"};

struct WarpId {
  Index block;
  int warp = 0;
  bool operator==(const WarpId&) const = default;
};

struct Thread {
  Index block;   ///< blockIdx
  Index thread;  ///< threadIdx
  int id = 0;    ///< Its number in the block, counted along x first.
  Index pixel;   ///< In the picture, whatever the mapping.
  bool active = false;

  [[nodiscard]] WarpId warp() const { return {block, id / kWarpSize}; }
  [[nodiscard]] int lane() const { return id % kWarpSize; }
};

struct LaunchCounts {
  i64 blocks = 0;
  i64 threads = 0;
  i64 active_threads = 0;
  i64 warps = 0;
  i64 divergent_warps = 0;
  i64 idle_warps = 0;

  [[nodiscard]] i64 full_warps() const { return warps - divergent_warps - idle_warps; }
};

/// The rest of this file holds only for such a launch.
inline bool has_thread_per_pixel(const Launch& launch) {
  return launch.tile == launch.block && launch.grid == tiles_over(launch.domain, launch.block);
}

/// The thread at blockIdx · blockDim + threadIdx, or the nearest one in the grid.
Thread thread_at(const Launch& launch, Index place);
Thread thread_in(const Launch& launch, Index block, int id);

/// Fewer than 32 in the last warp of a block whose size is no multiple of that.
int lanes_of(const Launch& launch, int warp);
int active_lanes(const Launch& launch, const WarpId& warp);
WarpKind kind_of(const Launch& launch, const WarpId& warp);

/// Takes the same short time for any grid.
LaunchCounts count_launch(const Launch& launch);

}  // namespace gridlens
