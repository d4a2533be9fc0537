#include "ui/filters/filter_view.hpp"

#include "gpu/core/support/parse.hpp"
#include "ui/widgets/slider.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

#define GRIDLENS_FILTER(name) &filter_view::name,
constexpr std::array kViews{
#include "filter_views.inc"
};
#undef GRIDLENS_FILTER

#define GRIDLENS_FILTER(name) std::string_view(#name),
constexpr std::array kViewNames{
#include "filter_views.inc"
};
#undef GRIDLENS_FILTER

}  // namespace

std::span<const FilterView* const> filter_views() { return kViews; }

bool draw_control(State& state, const Option& option, Step& step) {
  if (!option.control) return false;
  const Control& control = *option.control;
  double value = control.get(step);
  bool changed = false;
  if (control.choices.empty()) {
    changed = draw_slider(
        state, {control.title, control.help, control.range, control.get(step.filter->step())},
        value);
  } else {
    label(control.title);
    auto index = static_cast<std::size_t>(value);
    changed =
        combo(state, normalised(control.title).c_str(), index,
              control.long_choices.empty() ? control.choices : control.long_choices, control.help);
    value = static_cast<double>(index);
  }
  control.set(step, value);
  return changed;
}

const FilterView& filter_view_of(const Filter& filter) {
  static constexpr FilterView kNothing;
  const auto* const name = std::ranges::find(kViewNames, filter.name);
  return name == kViewNames.end() ? kNothing
                                  : *kViews.at(static_cast<std::size_t>(name - kViewNames.begin()));
}

bool draw_step_controls(State& state, Step& step, Size input) {
  if (const auto draw = filter_view_of(*step.filter).draw_controls) return draw(state, step, input);
  bool changed = false;
  for (const Option& option : step.filter->options) {
    changed = draw_control(state, option, step) || changed;
  }
  return changed;
}

}  // namespace gridlens::ui
