#pragma once

#include "gpu/core/filter.hpp"
#include "ui/state/state.hpp"

namespace gridlens::ui {

struct Slider {
  const char* title;
  const char* help;
  Range range;
  double initial = 0;         ///< What a double click gives.
  double largest_typed = 0;   ///< Where set, any value up to this magnitude can be typed.
  const char* field = title;  ///< Its name in messages.
};

/// A title, a field, and a slider as wide as the panel. Once it has been clicked, it takes the
/// wheel and the arrow keys. Returns whether the user has set the value.
bool draw_slider(State& state, const Slider& slider, double& value);

inline bool draw_slider(State& state, const Slider& slider, float& value) {
  double wide = value;
  const bool set = draw_slider(state, slider, wide);
  value = static_cast<float>(wide);
  return set;
}

}  // namespace gridlens::ui
