#include "gpu/core/launch.hpp"

#include <fmt/core.h>

namespace gridlens {

Launch covering(Size domain, Size tile, Size block, int shared_bytes) {
  Launch launch;
  launch.grid = tiles_over(domain, tile);
  launch.block = block;
  launch.shared_bytes = shared_bytes;
  launch.tile = tile;
  launch.domain = domain;
  launch.slice = launch.grid;
  return launch;
}

std::optional<std::string> block_problem(Size block) {
  if (block.width < 1 || block.height < 1) {
    return fmt::format("a block of {}×{} has no threads: each side must be at least 1", block.width,
                       block.height);
  }
  if (block.area() > kMaxBlockThreads) {
    return fmt::format("a block of {}×{} has {} threads, and CUDA allows at most {}", block.width,
                       block.height, block.area(), kMaxBlockThreads);
  }
  return std::nullopt;
}

}  // namespace gridlens
