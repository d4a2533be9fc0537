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

/// The step comes before all others, so that none can move it off what it hides, or spread that
/// past its edge. It stays off until its rectangle is dragged.
void black_out(State& state) {
  using filters::channels::Values;
  end_tool(state);
  Rows rows = panel_rows(state);
  rows.insert(rows.begin(), {{&filter_of<Values>(), false, Values{{false, false, false}}},
                             Border::kShrink,
                             std::nullopt,
                             Row::kOwnGroup});
  start_tool(state, rows, 0, false);
  if (!state.results.plan.source().opaque) {
    state.notices.remark(
        "This picture has transparency, which stays as it is: a shape that is drawn in it will "
        "still show.");
  }
}

constexpr std::array<FilterView::Shortcut, 1> kShortcuts{
    {{"Black out a rectangle", "Ctrl+Shift+X", ctrl_shift('x'), black_out}}};

}  // namespace

constexpr FilterView filter_view::channels{.draw_controls = draw_controls, .shortcuts = kShortcuts};

}  // namespace gridlens::ui
