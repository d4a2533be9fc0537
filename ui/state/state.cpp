#include "ui/state/state.hpp"

#include "gpu/core/parameters.hpp"
#include "gpu/core/teaching.hpp"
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
  document.settings = wanted;
  view.tool.reset();
  frame.typed_block = wanted.block;
  frame.block_problem.clear();
  frame.unfold = Unfold::kOnlyUsed;
}

void State::adopt(const Origin& origin) {
  adopt(origin.settings);
  view.look.pass = origin.pass;
  commands.push(command::ScalePicture{origin.image.size});
}

void State::take_steps(const Steps& steps) {
  std::optional<std::string> problem;
  if (steps.groups().size() > kMaxGroups) {
    problem = fmt::format("there may be at most {} groups of steps", kMaxGroups);
  }
  for (const Group& group : steps.groups()) problem = problem ? problem : group.region_problem();
  if (problem) {
    notices.error(*problem);
  } else {
    document.settings.steps = steps;
  }
}

void State::leave_picture() {
  view.tool.reset();
  if (view.keeps_rectangles || !view.lesson.deck.empty()) return;
  Steps steps = document.settings.steps;
  steps.edit([](std::vector<Group>& groups) {
    for (Group& group : groups) {
      for (Step& step : group.steps)
        step.on = step.on && !group.region && !step.filter->fits_one_picture;
    }
  });
  if (std::exchange(document.settings.steps, steps) == steps) return;
  notices.remark(
      "Crops and regions were for the last picture, and are switched off. Ctrl+Z brings them "
      "back.");
}

void State::use_teaching_kernel() {
  if (document.settings.own) return;
  if (!studied().teaching()) view.look.pass.clear();
  Settings wanted = document.settings;
  if (is_float(document.settings.format(results.plan.source().samples))) {
    wanted.precision = Precision::kU8;
    wanted.linear = false;
  }
  if (for_study(wanted) != document.settings) adopt(for_study(wanted));
}

bool State::shows_launch() const {
  const bool theirs =
      (document.settings.own && !results.shown.own) || (lab.watches_result() && shows(Tab::kLab));
  return has_launch() && !theirs;
}

WarpId State::chosen_warp() const {
  const Launch& launch = studied().launch;
  return {{std::min(view.look.warp.block.x, launch.grid.width - 1),
           std::min(view.look.warp.block.y, launch.grid.height - 1)},
          std::min(view.look.warp.warp, launch.warps() - 1)};
}

}  // namespace gridlens::ui
