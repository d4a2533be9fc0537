// Dragging a rectangle on the picture: a step's region, or a crop.
#pragma once

#include "ui/state/state.hpp"
#include "ui/steps/rows.hpp"

namespace gridlens::ui {

/// As the panel lists them.
inline Rows panel_rows(const State& state) {
  return rows_of(state.document.settings.steps, state.view.dismissed);
}

/// Takes up the rows, and starts on one of them.
void start_tool(State& state, Rows rows, std::size_t row, bool crops);
/// Starts on the filter's own rectangle, in the step that last_row_for gives.
void start_last(State& state, const Filter& filter);
/// With `cancels`, its step goes back to what it was. One that was added for nothing is removed.
void end_tool(State& state, bool cancels = false);

/// Sets the frame's preview, once the controls have had their say.
void prepare_tool(State& state);
/// The last item is the picture.
void use_tool(State& state);
/// What to do with it.
const char* tool_headline(const RectangleTool& tool);

/// The whole pixels of a picture between two places.
Region region_between(Point from, Point to, Size picture);
/// With a dark edge, so that it shows on any picture.
void outline_on_picture(const Rect& on_screen);

}  // namespace gridlens::ui
