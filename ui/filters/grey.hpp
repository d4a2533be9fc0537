#pragma once

#include "gpu/filters/grey/principal_axis.hpp"
#include "ui/state/state.hpp"

namespace gridlens::ui {

/// That of the last principal grey, while the picture on the screen has one.
std::optional<Axis> found_axis(const State& state);

}  // namespace gridlens::ui
