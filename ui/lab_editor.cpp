// The Lab's editor. Dear ImGui's field does the editing, unseen and as large as the whole text; the
// colours, the line numbers and the scrolling are done here.
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

#include "ui/code.hpp"
#include "ui/fonts.hpp"
#include "ui/tabs.hpp"

namespace gridlens::ui {
namespace {

int lines_in(std::string_view text) { return 1 + static_cast<int>(std::ranges::count(text, '\n')); }

std::string_view last_line(std::string_view text) { return text.substr(text.rfind('\n') + 1); }

/// 0 for a line with nothing to say.
ImU32 colour_of_line(const Lab& lab, int number) {
  if (lab.unrun) return 0;  // The lines may have moved.
  ImU32 colour = 0;
  for (const auto* const list : {&lab.diagnostics, &lab.notes.warnings}) {
    for (const Diagnostic& found : *list) {
      if (found.line == number && colour != kWarning) colour = found.error ? kWarning : kHighlight;
    }
  }
  const bool in_trial = !lab.trials.empty() && lab.trials.back().line == number;
  return in_trial || (lab.fault && lab.fault->line == number) ? kWarning : colour;
}

void draw_lines(const Lab& lab, ImVec2 corner, float gutter, float width) {
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  std::string_view rest = lab.text;
  for (int number = 1;; ++number) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    const ImVec2 at{corner.x, corner.y + (em(1) * static_cast<float>(number - 1))};
    const ImVec2 last{at.x + width, at.y + em(1)};
    if (ImGui::IsRectVisible(at, last)) {
      const ImU32 colour = colour_of_line(lab, number);
      if (colour != 0) draw.AddRectFilled(at, last, with_alpha(colour, 60));
      draw.AddText(at, colour != 0 ? colour : with_alpha(kQuiet, 170), Text("{:>3}", number));
      need_letters(line);
      code_text({at.x + gutter, at.y}, line);
    }
    if (line.size() == rest.size()) return;
    rest.remove_prefix(line.size() + 1);
  }
}

/// Scrolls as little as brings a place in the text into sight.
void reveal(ImVec2 place, float gutter) {
  const ImVec2 room = ImGui::GetWindowSize();
  const auto nearest = [](float scroll, float least, float most) {
    return std::max(std::min(std::max(scroll, least), most), 0.F);
  };
  ImGui::SetScrollX(
      nearest(ImGui::GetScrollX(), place.x + gutter + em(3) - room.x, place.x - em(2)));
  ImGui::SetScrollY(nearest(ImGui::GetScrollY(), place.y + em(3) - room.y, place.y - em(1)));
}

/// Returns whether the text or the cursor has changed.
bool edit(Lab& lab, ImVec2 size) {
  // A new line's indent is typed, which keeps the field's own undo in step.
  for (auto& queue = ImGui::GetIO().InputQueueCharacters; lab.indent_owed > 0; --lab.indent_owed) {
    queue.push_front(' ');
  }
  const int cursor = lab.cursor;
  const auto note_cursor = [](ImGuiInputTextCallbackData* field) {
    static_cast<Lab*>(field->UserData)->cursor = field->CursorPos;
    return 0;
  };
  std::string text = lab.text;
  ImGui::PushID(lab.loads);  // The field keeps a copy of its own while it is the same field.
  ImGui::PushStyleColor(ImGuiCol_Text, 0U);
  ImGui::PushStyleColor(ImGuiCol_FrameBg, 0U);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
  ImGui::InputTextMultiline("##code", &text, size,
                            ImGuiInputTextFlags_AllowTabInput | ImGuiInputTextFlags_CallbackAlways |
                                ImGuiInputTextFlags_NoHorizontalScroll,
                            note_cursor, &lab);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor(2);
  ImGui::PopID();
  lab.editing = ImGui::IsItemActive();
  // Escape would take back all that was typed.
  if (!lab.editing || text == lab.text) return lab.editing && lab.cursor != cursor;

  const std::string_view before = std::string_view(text).substr(0, static_cast<u32>(lab.cursor));
  if (lab.cursor > 0 && text.size() == lab.text.size() + 1 && before.ends_with('\n')) {
    const std::string_view above = last_line(before.substr(0, before.size() - 1));
    lab.indent_owed = static_cast<int>(std::min(above.find_first_not_of(' '), above.size())) +
                      (above.ends_with('{') ? 2 : 0);
  }
  lab.text = std::move(text);
  return true;
}

}  // namespace

void draw_editor(State& state, float height) {
  Lab& lab = state.lab;
  const CodeFont font;
  ImGui::PushStyleColor(ImGuiCol_ChildBg, kCanvas);
  ImGui::BeginChild("editor", {0, height}, {}, ImGuiWindowFlags_HorizontalScrollbar);
  ImGui::PopStyleColor();
  const float gutter = std::round(width_of("1234"));
  const float margin = std::round(em(0.3F));
  const ImVec2 room = ImGui::GetContentRegionAvail();
  const ImVec2 size{std::max(room.x - gutter, width_of(lab.text) + em(0.5F)),
                    std::max(room.y - margin, em(1) * static_cast<float>(lines_in(lab.text) + 1))};
  ImVec2 corner = ImGui::GetCursorScreenPos();
  corner.y += margin;
  ImGui::SetCursorScreenPos({corner.x + gutter, corner.y});
  bool moved = false;
  lab.editable ? void(moved = edit(lab, size)) : ImGui::Dummy(size);
  draw_lines(lab, corner, gutter, gutter + size.x);

  if (lab.editing) {
    const std::string_view before =
        std::string_view(lab.text).substr(0, static_cast<u32>(lab.cursor));
    const ImVec2 place{width_of(last_line(before)),
                       em(1) * static_cast<float>(lines_in(before) - 1)};
    const ImVec2 at{std::round(corner.x + gutter + place.x), corner.y + place.y};
    ImGui::GetWindowDrawList()->AddRectFilled(at, {at.x + std::ceil(em(0.08F)), at.y + em(1)},
                                              kPlain);
    if (moved) reveal(place, gutter);
  }
  if (const int line = std::exchange(lab.wanted_line, 0); line > 0) {
    reveal({0, em(1) * static_cast<float>(line - 1)}, gutter);
  }
  ImGui::EndChild();
  mark(state, "editor");
}

}  // namespace gridlens::ui
