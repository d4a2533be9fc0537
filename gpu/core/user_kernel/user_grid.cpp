#include "gpu/core/user_kernel/user_grid.hpp"

namespace gridlens {

std::string UserGrid::remark() const {
  if (array == ArrayTask::kScan) return ", in one block";
  std::string words;
  if (linear) {
    words = threads_per_pixel > 1 ? ", on a grid of one row with a thread for each sample"
                                  : ", on a grid of one row";
  }
  if (mapping == Mapping::kColumn) words = ", with the grid's x down the picture";
  if (depth != Depth::kNone) {
    words += depth == Depth::kBlocks ? ", with blockIdx.z for the colour"
                                     : ", with threadIdx.z for the colour";
  }
  return words;
}

Launch user_launch(const UserGrid& grid, Size picture, Size block) {
  const auto in_a_row = [](i64 count) { return Size{static_cast<int>(count), 1}; };
  if (grid.array == ArrayTask::kScan) {
    return covering(picture, picture, in_a_row(block.area()), grid.shared_bytes);
  }
  const Size tile = grid.covers.value_or(block);
  Launch launch = grid.linear
                      ? covering(in_a_row(picture.area() * grid.threads_per_pixel),
                                 in_a_row(tile.area()), in_a_row(block.area()))
                      : covering(grid.mapping == Mapping::kColumn ? picture.transposed() : picture,
                                 tile, block);
  launch.grid = launch.slice = grid.grid.value_or(launch.grid);
  launch.mapping = grid.mapping;
  launch.shared_bytes = grid.shared_bytes;
  return launch;
}

}  // namespace gridlens
