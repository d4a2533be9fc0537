#pragma once

#include <string>

#include "ui/state.hpp"

namespace gridlens {

/// What the window shows and where its controls are, as JSON. With GRIDLENS_STATE_FILE set, the
/// viewer writes it there after each frame, so that tests can aim the pointer and wait for results.
/// `resting` says that no further frame is due.
std::string report_state(const ui::State& state, bool resting, i64 events);

}  // namespace gridlens
