#include "ui/state/state.hpp"

#include "gpu/core/parameters.hpp"
#include "gpu/core/teaching.hpp"
#include "ui/widgets/text.hpp"

namespace gridlens::ui {

namespace {

/// Whether both lists have a region that, in the two, lies on different parts of the source.
bool moves_a_region(const Steps& before, const Steps& after, Size source) {
  const auto is_moved = [&](const Step& step) {
    const std::optional<Region>& region = after.group_of(step).region;
    const Step* const old = before.find_if(
        [&](const Step& other) { return region && before.group_of(other).region == region; });
    return old != nullptr && before.before(*old).geometry(source).placement !=
                                 after.before(step).geometry(source).placement;
  };
  return after.find_if(is_moved) != nullptr;
}

}  // namespace

std::string caption_of(const Origin& origin) {
  return fmt::format(
      "{} {}: {} '{}'{} at {}.",
      origin.backend == "sim" ? "The simulator's times, on" : "Recorded on", origin.device,
      origin.settings.own ? "a kernel from the Lab, with" : "the " + origin.pass + " pass of",
      to_flags(origin.settings), origin.picture.empty() ? "" : " on " + origin.picture,
      by(origin.image.size));
}

void State::adopt(const Settings& wanted) {
  document.settings = wanted;
  view.tool.reset();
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
    return;
  }
  if (moves_a_region(document.settings.steps, steps, results.source)) {
    notices.remark(
        "The picture has moved under a later step's region: check that it still covers what it "
        "should.");
  }
  document.settings.steps = steps;
}

void State::change_picture(const std::string& from, const std::string& to) {
  view.tool.reset();
  if (view.keeps_rectangles || !view.lesson.deck.empty()) return;
  Steps& steps = document.settings.steps;
  const Steps whole = steps;
  steps.edit([](std::vector<Group>& groups) {
    std::erase_if(groups, [](const Group& group) { return group.region.has_value(); });
    for (Group& group : groups) {
      std::erase_if(group.steps, [](const Step& step) { return step.filter->fits_one_picture; });
    }
    std::erase_if(groups, [](const Group& group) {
      return group.steps.empty() && group.border == Group().border;
    });
  });
  if (steps != whole) {
    document.left_behind[from] = whole;
    notices.remark("Crops and regions have stayed with the last picture. Ctrl+K takes them along.");
  }
  if (const auto own = document.left_behind.extract(to); own && !to.empty()) {
    steps = own.mapped();
    notices.remark("This picture has its own steps again, with its crops and regions.");
  }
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
  const bool theirs = (document.settings.own && !results.shown.own) ||
                      (lab.watches_result() && shows(Tab::kLab)) || shows_program();
  return has_launch() && !theirs;
}

WarpId State::chosen_warp() const {
  const Launch& launch = studied().launch;
  return {{std::min(view.look.warp.block.x, launch.grid.width - 1),
           std::min(view.look.warp.block.y, launch.grid.height - 1)},
          std::min(view.look.warp.warp, launch.warps() - 1)};
}

}  // namespace gridlens::ui
