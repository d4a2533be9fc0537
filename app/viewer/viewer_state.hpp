#pragma once

#include "ui/state/state.hpp"

namespace gridlens {

namespace command = ui::command;

/// The interface's state as the program has it, with results that it may write.
struct ViewerState : ui::State {
  ViewerState() : ui::State(results) {}
  ViewerState(const ViewerState&) = delete;
  ViewerState& operator=(const ViewerState&) = delete;
  ~ViewerState() = default;

  ui::Results results;
};

}  // namespace gridlens
