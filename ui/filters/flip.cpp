#include "gpu/filters/flip/flip.hpp"
#include "ui/filters/filter_view.hpp"
#include "ui/steps/rectangle_tool.hpp"

namespace gridlens::ui {
namespace {

using filters::flip::Values;

/// A second flip along the same axis takes the first back.
template <filters::flip::Axis Along>
void flip_picture(State& state) {
  end_tool(state);
  Rows rows = panel_rows(state);
  const auto index = static_cast<std::ptrdiff_t>(last_row_for(rows, filter_of<Values>()));
  auto row = rows.begin() + index;
  if (row->step.on && row->step.as<Values>().axis != Along) {
    row = rows.insert(row + 1, Row(*row));
    row->step.on = false;
  }
  row->step = {row->step.filter, !row->step.on, Values{Along}};
  if (!row->step.on) rows.erase(row);
  state.take_steps(steps_of(rows));
}

constexpr std::array<FilterView::Shortcut, 2> kShortcuts{
    {{"Flip left for right", "Ctrl+H", ctrl('h'), flip_picture<filters::flip::Axis::kHorizontal>},
     {"Flip top for bottom", "Ctrl+Shift+H", ctrl_shift('h'),
      flip_picture<filters::flip::Axis::kVertical>}}};

}  // namespace

constexpr FilterView filter_view::flip{.shortcuts = kShortcuts};

}  // namespace gridlens::ui
