#include "ui/state.hpp"

#include "gpu/core/ladders.hpp"
#include "gpu/core/parameters.hpp"
#include "ui/text.hpp"

namespace gridlens::ui {

std::string caption_of(const Origin& origin) {
  return fmt::format("{} {}: the {} pass of '{}' at {}.",
                     origin.backend == "sim" ? "The simulator's times, on" : "Recorded on",
                     origin.device, origin.pass, to_flags(origin.settings), by(origin.image.size));
}

void State::adopt(const Settings& wanted) {
  settings = wanted;
  typed_block = wanted.block;
  block_problem.clear();
  unfold = true;
}

void State::adopt(const Origin& origin) {
  adopt(origin.settings);
  look.pass = origin.pass;
  requests.size = origin.image.size;
}

void State::use_teaching_kernel() {
  if (studied().kernel == Kernel::kTuned) look.pass.clear();
  if (for_study(settings) != settings) adopt(for_study(settings));
}

WarpId State::chosen_warp() const {
  const Launch& launch = studied().launch;
  return {{std::min(look.warp.block.x, launch.grid.width - 1),
           std::min(look.warp.block.y, launch.grid.height - 1)},
          std::min(look.warp.warp, launch.warps() - 1)};
}

}  // namespace gridlens::ui
