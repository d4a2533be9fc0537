#include "ui/filters/filter_view.hpp"

#include <cmath>

#include "gpu/core/support/parse.hpp"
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

/// The slider is quadratic, because small numbers are the ones that people tell apart.
bool draw_number(State& state, const Control& control, int& value) {
  const auto range = static_cast<float>(control.most - control.least);
  float position = std::sqrt(static_cast<float>(value - control.least) / range);
  const bool moved = slider(state, control.title, Text("{} slider", normalised(control.title)),
                            position, control.help);
  if (moved) value = control.least + static_cast<int>(std::lround(position * position * range));
  return integer_field(state, control.title, value, control.least, control.most) || moved;
}

}  // namespace

std::span<const FilterView* const> filter_views() { return kViews; }

bool draw_control(State& state, const Option& option, Step& step) {
  if (!option.control) return false;
  const Control& control = *option.control;
  int value = control.get(step);
  if (!control.choices.empty()) label(control.title);
  const bool changed = control.choices.empty() ? draw_number(state, control, value)
                                               : combo(state, normalised(control.title).c_str(),
                                                       value, control.choices, control.help);
  control.set(step, value);
  return changed;
}

bool draw_step_controls(State& state, Step& step, Size input) {
  for (std::size_t i = 0; i < kViews.size(); ++i) {
    if (kViewNames[i] == step.filter->name && kViews[i]->draw_controls != nullptr)
      return kViews[i]->draw_controls(state, step, input);
  }
  bool changed = false;
  for (const Option& option : step.filter->options)
    changed = draw_control(state, option, step) || changed;
  return changed;
}

}  // namespace gridlens::ui
