#pragma once

#include <optional>

#include "gpu/core/launch.hpp"
#include "gpu/core/user_kernel/array_task.hpp"

namespace gridlens {

/// How a user's kernel wants its threads laid over a picture.
struct UserGrid {
  /// Which index, if any, picks the colour.
  enum class Depth : u8 { kNone, kThreads, kBlocks };

  /// ", on a grid of one row"; empty for the usual grid.
  [[nodiscard]] std::string remark() const;

  bool linear = false;        ///< It uses only the .x indices.
  int threads_per_pixel = 1;  ///< In a linear grid.
  Mapping mapping = Mapping::kRow;
  Depth depth = Depth::kNone;
  std::optional<Size> grid;
  std::optional<Size> covers;
  int shared_bytes = 0;  ///< Dynamic.
  ArrayTask array = ArrayTask::kNone;
};

Launch user_launch(const UserGrid& grid, Size picture, Size block);

}  // namespace gridlens
