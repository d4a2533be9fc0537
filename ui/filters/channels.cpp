#include <imgui.h>
#include <cmath>

#include "gpu/filters/channels/channels.hpp"
#include "ui/filters/filter_view.hpp"
#include "ui/steps/rectangle_tool.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

bool draw_controls(State& state, Step& step, Size /*input*/) {
  constexpr std::array kLetters{"R", "G", "B"};
  label("Keep");
  bool changed = false;
  for (std::size_t c = 0; bool& kept : step.as<filters::channels::Values>().kept) {
    if (c > 0) ImGui::SameLine(0, em(0.8F));
    changed = switch_control(state, kLetters[c], kLetters[c], kept,
                             "A channel that is not ticked becomes zero.") ||
              changed;
    ++c;
  }
  return changed;
}

/// The step comes last, and goes on with the drag.
void black_out(State& state) {
  using filters::channels::Values;
  Rows rows = panel_rows(state);
  auto place =
      std::find_if(rows.rbegin(), rows.rend(), [](const Row& row) { return row.step.on; }).base();
  place = rows.insert(place, {{&filter_of<Values>(), false, Values{{false, false, false}}},
                              Border::kShrink,
                              std::nullopt,
                              Row::kOwnGroup});
  start_tool(state, rows, static_cast<std::size_t>(place - rows.begin()), false);
  if (!state.results.plan.source().opaque)
    state.notices.remark(
        "This picture has transparency, which stays as it is: a shape that is drawn in it will "
        "still show.");
}

constexpr std::array<FilterView::Shortcut, 1> kShortcuts{
    {{"Black out a rectangle", "Ctrl+Shift+X", ctrl_shift('x'), black_out}}};

}  // namespace

constexpr FilterView filter_view::channels{.draw_controls = draw_controls, .shortcuts = kShortcuts};

}  // namespace gridlens::ui
