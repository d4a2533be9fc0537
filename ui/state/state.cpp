#include "ui/state/state.hpp"

#include "gpu/core/ladders.hpp"
#include "gpu/core/parameters.hpp"
#include "ui/widgets/text.hpp"

namespace gridlens::ui {

std::string caption_of(const Origin& origin) {
  return fmt::format(
      "{} {}: {} '{}' at {}.",
      origin.backend == "sim" ? "The simulator's times, on" : "Recorded on", origin.device,
      origin.settings.own ? "a kernel from the Lab, with" : "the " + origin.pass + " pass of",
      to_flags(origin.settings), by(origin.image.size));
}

void State::adopt(const Settings& wanted) {
  settings = wanted;
  typed_block = wanted.block;
  block_problem.clear();
  unfold = Unfold::kOnlyUsed;
}

void State::adopt(const Origin& origin) {
  adopt(origin.settings);
  look.pass = origin.pass;
  requests.size = origin.image.size;
}

void State::use_teaching_kernel() {
  if (settings.own) return;
  if (studied().kernel == Kernel::kTuned) look.pass.clear();
  Settings wanted = settings;
  if (is_float(settings.format(plan.source().samples))) {
    wanted.precision = Precision::kU8;
    wanted.linear = false;
  }
  if (for_study(wanted) != settings) adopt(for_study(wanted));
}

WarpId State::chosen_warp() const {
  const Launch& launch = studied().launch;
  return {{std::min(look.warp.block.x, launch.grid.width - 1),
           std::min(look.warp.block.y, launch.grid.height - 1)},
          std::min(look.warp.warp, launch.warps() - 1)};
}

}  // namespace gridlens::ui
