// The sheet that ? brings up.
#include "ui/panels/actions.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

void row(const char* keys, const char* does) {
  const float left = ImGui::GetCursorPosX();
  coloured(kHighlight, keys);
  ImGui::SameLine();
  ImGui::SetCursorPosX(left + em(6.3F));
  coloured(kPlain, does);
}

void draw_group(Menu menu, const char* title) {
  heading(title);
  for (const Action& action : actions()) {
    if (action.menu == menu && action.title != nullptr) row(action.shortcut, action.title);
  }
}

void draw_columns() {
  ImGui::TableNextColumn();
  draw_group(Menu::kFile, "FILE");
  row("Space", "Play, or next picture");
  row("PgDn", "Next picture too");
  row("Backspace", "Previous picture too");
  heading("MOUSE");
  row("Wheel", "Zoom about the pointer");
  row("Drag", "Pan");
  row("Double click", "Fit or 100%");
  row("Right click", "A menu");
  heading("IN A LESSON");
  row("→  ←", "Next and previous scene");
  row("↓  ↑", "Show and hide the answer");
  row("Space", "Play a replay");

  ImGui::TableNextColumn();
  draw_group(Menu::kView, "VIEW");
  row("Hold O or \\", "The original");
  row("Esc", "Close, stop or leave");

  ImGui::TableNextColumn();
  draw_group(Menu::kEdit, "EDIT");
  draw_group(Menu::kFilters, "FILTERS");
}

}  // namespace

void draw_keys_sheet(State& state) {
  constexpr const char* kTitle = "Keys";
  if (state.view.shows_keys && !ImGui::IsPopupOpen(kTitle)) ImGui::OpenPopup(kTitle);
  if (!ImGui::IsPopupOpen(kTitle)) return;
  const float room = ImGui::GetIO().DisplaySize.x - em(3);
  const int count = std::clamp(static_cast<int>(room / em(21)), 1, 3);
  if (!begin_dialog(kTitle, {em((21.F * static_cast<float>(count)) + 2), em(42)},
                    &state.view.shows_keys)) {
    return;
  }
  ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {em(0.5F), 0});
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing,
                      {ImGui::GetStyle().ItemSpacing.x, std::round(em(0.18F))});
  if (ImGui::BeginTable("columns", count, ImGuiTableFlags_SizingStretchSame)) {
    draw_columns();
    ImGui::EndTable();
  }
  ImGui::PopStyleVar(2);
  mark(state, "keys sheet");
  if (!state.view.shows_keys) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

}  // namespace gridlens::ui
