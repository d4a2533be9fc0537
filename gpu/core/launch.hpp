#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "gpu/core/view.hpp"

namespace gridlens {

constexpr int kWarpSize = 32;
constexpr int kMaxBlockThreads = 1024;
constexpr int kRegistersPerSm = 65536;

/// The properties of a GPU that launch shapes depend on.
struct GpuModel {
  int major = 0;  ///< Of the compute capability.
  int sms = 0;
  int threads_per_sm = 0;
  int shared_per_sm = 0;     ///< Bytes.
  int shared_per_block = 0;  ///< Bytes, with opt-in.
  int l2_bytes = 0;
};

inline constexpr GpuModel kH100{9, 132, 2048, 228 << 10, 227 << 10, 50 << 20};
inline constexpr GpuModel kT4{7, 40, 1024, 64 << 10, 64 << 10, 4 << 20};

struct Launch {
  Size grid;   ///< Blocks.
  Size block;  ///< Threads.
  int shared_bytes = 0;
  Size tile;    ///< The pixels that one block answers for.
  Size domain;  ///< The pixels that the grid has to cover.
  int top = 0;  ///< The row at which the grid begins; band sums begin above the picture.
  Size slice;   ///< The blocks sent at a time: the whole grid, unless that would take too long.

  int step_rows = 0;        ///< Tuned blur: the rows that a block holds in shared memory at once.
  bool alternates = false;  ///< Tuned blur: every other row of tiles walks up instead of down.
  int bands = 0;            ///< Tuned blur: the band sums that its first window starts from.

  [[nodiscard]] i64 threads() const { return grid.area() * block.area(); }
  [[nodiscard]] i64 slices() const { return slice == grid ? 1 : tiles_over(grid, slice).area(); }
  /// The columns and rows by which the grid reaches past the domain.
  [[nodiscard]] Size overhang() const {
    return {(grid.width * tile.width) - domain.width,
            std::max(top + (grid.height * tile.height) - domain.height, 0)};
  }
  bool operator==(const Launch&) const = default;
};

/// Why CUDA would refuse a block shape, if it would.
std::optional<std::string> block_problem(Size block);

}  // namespace gridlens
