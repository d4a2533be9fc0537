#pragma once

#include <string>

#include "ui/state/state.hpp"

namespace gridlens {

struct Activity {
  bool resting;  ///< It draws nothing until something happens.
  bool settled;  ///< Nothing more will change until then.
  i64 events;    ///< That have reached a frame.
  const char* opengl_vendor;
};

/// What the window shows and where its controls are, as JSON. With GRIDLENS_STATE_FILE set, the
/// viewer writes it there after each frame, so that tests can aim the pointer and wait for results.
std::string report_state(const ui::State& state, const Activity& activity);

}  // namespace gridlens
