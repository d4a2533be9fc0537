#pragma once

#include "ui/platform/keyboard.hpp"
#include "ui/state/state.hpp"
#include "ui/widgets/text.hpp"

namespace gridlens::ui {

/// What a filter adds to the window beyond what its description gives. It is defined in
/// ui/filters/NAME.cpp, as `const FilterView filter_view::NAME`.
struct FilterView {
  /// An entry of the Filters menu.
  struct Shortcut {
    const char* title;
    const char* keys;
    Key key;
    void (*run)(State&);
  };

  /// Draws them in place of the options' controls, and says whether a value has changed. `input` is
  /// the size of the picture that the step is given.
  bool (*draw_controls)(State&, Step&, Size input) = nullptr;
  /// Its part of the Numbers tab. Returns whether it has one.
  bool (*draw_numbers)(State&) = [](State&) { return false; };
  /// A remark under the error's figures.
  void (*explain_errors)(const State&) = [](const State&) {};
  void (*draw_overlay)(const State&) = [](const State&) {};
  /// A line over the picture, unless it is empty.
  Text (*headline)(const State&) = [](const State&) { return Text(""); };
  /// Above the steps, if the picture calls for the filter.
  void (*draw_offer)(State&) = [](State&) {};
  /// For a filter whose values are a rectangle: handles on its input, which is the last item. Says
  /// whether it has changed.
  bool (*drag)(State&, Step&, Size input) = nullptr;
  std::span<const Shortcut> shortcuts{};
};

namespace filter_view {
// CMake makes filter_views.inc: GRIDLENS_FILTER(name) for each filter that has a file here.
#define GRIDLENS_FILTER(name) extern const FilterView name;
#include "filter_views.inc"
#undef GRIDLENS_FILTER
}  // namespace filter_view

std::span<const FilterView* const> filter_views();

/// One that adds nothing, for a filter that has no file here.
const FilterView& filter_view_of(const Filter& filter);

/// Draws the step's own controls or else its options', and says whether a value has changed.
bool draw_step_controls(State& state, Step& step, Size input);

/// The control of an option that has one.
bool draw_control(State& state, const Option& option, Step& step);

}  // namespace gridlens::ui
