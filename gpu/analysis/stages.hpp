// One block's run, cut into stages at its barriers: who works in each, and what they leave behind.
#pragma once

#include <bit>
#include <vector>

#include "gpu/analysis/element_type.hpp"
#include "gpu/analysis/warps.hpp"

namespace gridlens {

/// Memory that a block's threads work on together: a shared array, or the part of a global one in
/// which they read each other's results.
struct StageArray {
  std::string name;
  Space space = Space::kShared;
  ElementType type;
  i64 first_element = 0;
  int length = 0;
  int row_length = 0;  ///< Of a tile; else 0.
  int first_cell = 0;  ///< Its place among a stage's cells.
};

/// An element at the end of a stage.
struct Cell {
  u64 bits = 0;
  bool known = false;  ///< Whether the block has written it so far.
  bool read = false;
  bool written = false;
};

/// A thread has read one cell, and then written another.
struct Flow {
  int from, to;
};

struct Stage {
  [[nodiscard]] int active_threads() const {
    int count = 0;
    for (const u32 lanes : active) count += std::popcount(lanes);
    return count;
  }

  int barrier_line = 0;  ///< Of the __syncthreads() that ends it; 0 for the kernel's end.
  /// For each warp, the lanes that use global or shared memory, or take part in a shuffle.
  std::vector<u32> active;
  std::vector<Cell> cells;
  std::vector<Flow> flows;
};

struct BlockStages {
  [[nodiscard]] int lanes_of(std::size_t warp) const {
    return std::min(threads - (static_cast<int>(warp) * kWarpSize), kWarpSize);
  }
  [[nodiscard]] WarpKind kind_of(const Stage& stage, std::size_t warp) const {
    if (stage.active[warp] == 0) return WarpKind::kIdle;
    return std::popcount(stage.active[warp]) == lanes_of(warp) ? WarpKind::kFull
                                                               : WarpKind::kDivergent;
  }
  [[nodiscard]] int count(const Stage& stage, WarpKind kind) const {
    int found = 0;
    for (std::size_t warp = 0; warp < stage.active.size(); ++warp) {
      found += kind_of(stage, warp) == kind ? 1 : 0;
    }
    return found;
  }

  int threads = 0;
  std::vector<StageArray> arrays;
  std::vector<Stage> stages;
  i64 all_stages = 0;  ///< Only the first are kept.
  /// The accesses that must follow one another: the sum, over the stages, of the busiest thread's.
  i64 critical_path = 0;
};

}  // namespace gridlens
