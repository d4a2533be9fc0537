#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "gpu/core/gpus.hpp"
#include "gpu/core/pixels/view.hpp"

namespace gridlens {

/// Sizes are along the kernel's own axes, which column mapping turns across the picture's.
struct Launch {
  Size grid;   ///< Blocks.
  Size block;  ///< Threads.
  int shared_bytes = 0;
  Size tile;    ///< The pixels that one block answers for.
  Size domain;  ///< The pixels that the grid has to cover.
  int top = 0;  ///< The row at which the grid begins, which may be above the picture.
  Size slice;   ///< The blocks sent at a time: the whole grid, unless that would take too long.
  Mapping mapping = Mapping::kRow;

  [[nodiscard]] int block_threads() const { return block.width * block.height; }
  /// In each block.
  [[nodiscard]] int warps() const { return ceil_div(block_threads(), kWarpSize); }
  [[nodiscard]] i64 threads() const { return grid.area() * block.area(); }
  [[nodiscard]] i64 slices() const { return slice == grid ? 1 : tiles_over(grid, slice).area(); }
  /// The columns and rows by which the grid reaches past the domain.
  [[nodiscard]] Size overhang() const {
    return {(grid.width * tile.width) - domain.width,
            std::max(top + (grid.height * tile.height) - domain.height, 0)};
  }
  bool operator==(const Launch&) const = default;
};

/// A grid of as many tiles as it takes, sent in one slice.
Launch covering(Size domain, Size tile, Size block, int shared_bytes = 0);

/// Why CUDA would refuse a block shape, if it would.
std::optional<std::string> block_problem(Size block);

}  // namespace gridlens
