// The Lab's editor. Dear ImGui's field does the editing, unseen and as large as the whole text; the
// colours, the line numbers and the scrolling are done here.
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

#include "ui/inspector/tabs.hpp"
#include "ui/platform/fonts.hpp"
#include "ui/widgets/code.hpp"

namespace gridlens::ui {
namespace {

int lines_in(std::string_view text) { return 1 + static_cast<int>(std::ranges::count(text, '\n')); }

std::string_view last_line(std::string_view text) { return text.substr(text.rfind('\n') + 1); }

/// Of the kernel, or of the program's launch that is drawn if that is in this file. It may be null.
const Traffic* shown_traffic(const State& state) {
  const LabResults& lab = state.results.lab;
  if (!lab.program) return lab.study ? &lab.study->traffic : nullptr;
  const ProgramLaunch* const launch =
      lab.program->launches.empty() ? nullptr : state.program.drawn.get();
  return launch != nullptr && launch->file.empty() ? &launch->traffic : nullptr;
}

/// 0 for a line with nothing to say.
ImU32 colour_of_line(const State& state, int number) {
  if (state.results.lab.unrun) return 0;  // The lines may have moved.
  const LabResults& lab = state.results.lab;
  const Traffic* const traffic = shown_traffic(state);
  const SiteTraffic* const worst = traffic != nullptr ? traffic->worst() : nullptr;
  ImU32 colour = worst != nullptr && worst->site.line == number ? kOther : 0;
  const auto take = [&](const std::vector<Diagnostic>& list) {
    for (const Diagnostic& found : list) {
      if (found.line == number && found.file.empty() && colour != kWarning) {
        colour = found.error ? kWarning : kHighlight;
      }
    }
  };
  take(lab.program ? lab.program->diagnostics : lab.diagnostics);
  if (lab.program) return colour;
  take(lab.notes.warnings);
  const TrialResult* const failure = lab.trials ? lab.trials->failure() : nullptr;
  const bool failed = (failure != nullptr && failure->line == number) ||
                      lab.outcome.line == number || (lab.fault && lab.fault->line == number);
  return failed ? kWarning : colour;
}

void draw_lines(const State& state, ImVec2 corner, float gutter, float width) {
  const Lab& lab = state.lab;
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  std::string_view rest = lab.text;
  for (int number = 1;; ++number) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    const ImVec2 at{corner.x, corner.y + (em(1) * static_cast<float>(number - 1))};
    const ImVec2 last{at.x + width, at.y + em(1)};
    if (ImGui::IsRectVisible(at, last)) {
      const ImU32 colour = colour_of_line(state, number);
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

/// Later releases of Dear ImGui tell a field's callback only of a plain Tab.
bool shift_tab_pressed() {
#if IMGUI_VERSION_NUM >= 18700
  return ImGui::GetIO().KeyShift && ImGui::IsKeyPressed(ImGuiKey_Tab);
#else
  return false;
#endif
}

/// After the field has done what the frame's keys ask of it.
int follow_field(ImGuiInputTextCallbackData* field) {
  Lab& lab = *static_cast<Lab*>(field->UserData);
  const int far_end =
      field->CursorPos == field->SelectionStart ? field->SelectionEnd : field->SelectionStart;
  const Draft before{lab.text, lab.cursor, lab.anchor};
  const Draft typed{{field->Buf, static_cast<u32>(field->BufTextLen)},
                    static_cast<u32>(field->CursorPos),
                    static_cast<u32>(field->HasSelection() ? far_end : field->CursorPos)};
  Draft now = before;  // The field keeps a copy of its own while it has the keys.
  if (!lab.replaced) now = typed.text == before.text ? typed : tidied(before.text, typed);
  if (field->EventFlag == ImGuiInputTextFlags_CallbackCompletion || shift_tab_pressed()) {
    now = indented(now, ImGui::GetIO().KeyShift);
  }
  if (now.text != before.text) lab.history.note(before, now);
  for (; lab.undos_owed > 0; --lab.undos_owed) now = lab.history.undo(now);
  for (; lab.undos_owed < 0; ++lab.undos_owed) now = lab.history.redo(now);
  if (now != typed) {
    field->DeleteChars(0, field->BufTextLen);
    field->InsertChars(0, now.text.c_str());
    field->SelectionStart = static_cast<int>(now.anchor);
    field->CursorPos = field->SelectionEnd = static_cast<int>(now.cursor);
  }
  lab.text = now.text;
  lab.cursor = now.cursor;
  lab.anchor = now.anchor;
  return 0;
}

/// Returns whether the text or the cursor has changed.
bool edit(Lab& lab, ImVec2 size) {
  const std::pair before(lab.cursor, lab.text.size());
  std::string copy = lab.text;  // Escape would take back all that was typed.
  ImGui::PushStyleColor(ImGuiCol_Text, 0U);
  ImGui::PushStyleColor(ImGuiCol_FrameBg, 0U);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
  ImGui::InputTextMultiline(
      "##code", &copy, size,
      ImGuiInputTextFlags_CallbackCompletion | ImGuiInputTextFlags_CallbackAlways |
          ImGuiInputTextFlags_NoUndoRedo | ImGuiInputTextFlags_NoHorizontalScroll,
      follow_field, &lab);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor(2);
  lab.replaced = false;
  lab.editing = ImGui::IsItemActive();
  return before != std::pair(lab.cursor, lab.text.size());
}

}  // namespace

void draw_editor(State& state, float height) {
  Lab& lab = state.lab;
  const FontScope font(Font::kCode);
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
  state.results.lab.editable ? void(moved = edit(lab, size)) : ImGui::Dummy(size);
  draw_lines(state, corner, gutter, gutter + size.x);

  if (lab.editing) {
    const std::string_view before = std::string_view(lab.text).substr(0, lab.cursor);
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
  if (lab.editing) {  // Else a letter is a shortcut.
    ImGui::GetWindowDrawList()->AddRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), kAccent,
                                        0, 0, em(0.15F));
  }
}

}  // namespace gridlens::ui
