#include "gpu/core/launch.hpp"

#include <fmt/core.h>

namespace gridlens {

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
