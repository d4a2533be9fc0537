#include "ui/widgets/widgets.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <string_view>

#include "gpu/core/support/error.hpp"
#include "gpu/core/support/parse.hpp"
#include "ui/platform/fonts.hpp"

namespace gridlens::ui {
namespace {

/// Shows a value, and hands `commit` what was typed over it when the field is left.
template <class Commit>
bool field(State& state, const char* name, std::string_view shown, Commit commit,
           float width = field_width()) {
  ImGui::PushID(name);
  const ImGuiID id = ImGui::GetID("##field");
  // Dear ImGui tells of a change only where its text differs from the one that it is handed.
  decltype(state.frame.typing) letters{};
  (state.frame.typing_in == id ? state.frame.typing.data() : shown)
      .copy(letters.data(), letters.size() - 1);
  ImGui::SetNextItemWidth(width);
  if (ImGui::InputText("##field", letters.data(), letters.size(),
                       ImGuiInputTextFlags_AutoSelectAll)) {
    state.frame.typing = letters;
    state.frame.typing_in = id;
  }
  ImGui::PopID();
  mark(state, name);
  if (state.frame.typing_in != id || ImGui::IsItemActive()) return false;
  state.frame.typing_in = 0;
  if (!ImGui::IsItemDeactivated() || shown == letters.data()) return false;
  try {
    commit(letters.data());
    state.notices.outdate_error();
    return true;
  } catch (const UsageError& error) {
    state.notices.error(fmt::format("{}: {}", name, error.what()));
    return false;
  }
}

/// A side panel's tooltips stand beside it, so that they cover none of its values.
void place_tooltip() {
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float left = ImGui::GetWindowPos().x;
  const float right = left + ImGui::GetWindowWidth();
  if (ImGui::GetWindowHeight() < screen.y / 2 || right - left > screen.x - em(24)) return;
  const float y = std::clamp(ImGui::GetIO().MousePos.y, 0.F, screen.y);
  if (left <= 0) {
    ImGui::SetNextWindowPos({right + em(0.3F), y}, ImGuiCond_Always, {0, y / screen.y});
  }
  if (right >= screen.x) {
    ImGui::SetNextWindowPos({left - em(0.3F), y}, ImGuiCond_Always, {1, y / screen.y});
  }
}

}  // namespace

void heading(const char* title) {
  if (ImGui::GetCursorPosY() > em(1.5F)) ImGui::Dummy({0, em(0.2F)});
  paragraph(kAccent, title);
  ImGui::Separator();
}

std::string_view drawable_piece(std::string_view text) {
  constexpr std::size_t kMostBytes = 8000;
  if (text.size() <= kMostBytes) return text;
  std::size_t end = text.find_last_of(" \n", kMostBytes) + 1;
  if (end < kMostBytes / 2) end = kMostBytes;
  const auto continues_a_letter = [](char byte) { return (byte & 0xC0) == 0x80; };
  while (end > kMostBytes - 3 && continues_a_letter(text[end])) --end;
  return text.substr(0, end);
}

void coloured(ImU32 colour, const char* text) {
  need_letters(text);
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  std::string_view rest = text;
  do {
    const std::string_view piece = drawable_piece(rest);
    ImGui::TextUnformatted(piece.begin(), piece.end());
    rest.remove_prefix(piece.size());
  } while (!rest.empty());
  ImGui::PopStyleColor();
}

void paragraph(ImU32 colour, const char* text) {
  ImGui::PushTextWrapPos(0);
  coloured(colour, text);
  ImGui::PopTextWrapPos();
}

Text shortened(const char* text, float width) {
  if (ImGui::CalcTextSize(text).x <= width) return Text("{}", text);
  const char* end = text;
  ImGui::GetFont()->CalcTextSizeA(em(1), std::max(width - em(1), 1.F), 0, text, nullptr, &end);
  return Text("{}…", std::string_view(text, end));
}

void elided(const char* text, float width, ImU32 colour) {
  const Text shown = shortened(text, width);
  coloured(colour, shown);
  if (std::strcmp(shown, text) != 0) explain(text);
}

void path_line(std::string_view path, float width, ImU32 colour) {
  std::string shown = legible(path);
  for (auto slash = path.find('/', 1);
       slash != std::string_view::npos && ImGui::CalcTextSize(shown.c_str()).x > width;
       slash = path.find('/', slash + 1)) {
    shown = "…" + legible(path.substr(slash));
  }
  elided(shown.c_str(), width, colour);
}

bool begin_dialog(const char* title, ImVec2 size, bool* open) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  ImGui::SetNextWindowPos({window.x / 2, window.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
  ImGui::SetNextWindowSize(
      {std::min(size.x, window.x - em(1)), std::min(size.y, window.y - em(1))});
  return ImGui::BeginPopupModal(title, open, ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove);
}

void begin_box(const char* name, ImVec2 size) {
#if IMGUI_VERSION_NUM < 19000
  constexpr bool kBordered = true;
#else
  constexpr ImGuiChildFlags kBordered = 1;  // Its name has changed; its value has not.
#endif
  ImGui::BeginChild(name, size, kBordered);
}

void explain(const char* text) {
  if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsAnyItemActive()) {
    return;
  }
  // What the user has just worked needs no words, which would cover its effect on the picture.
  const Rect item =
      Rect::between(to_point(ImGui::GetItemRectMin()), to_point(ImGui::GetItemRectMax()));
  if (item.contains(to_point(ImGui::GetIO().MouseClickedPos[ImGuiMouseButton_Left]))) return;
  place_tooltip();
  ImGui::BeginTooltip();
  ImGui::PushTextWrapPos(em(22));
  coloured(kPlain, text);
  ImGui::PopTextWrapPos();
  ImGui::EndTooltip();
}

void mark(State& state, const char* name) {
  const ImVec2 first = ImGui::GetItemRectMin();
  const ImVec2 last = ImGui::GetItemRectMax();
  Landmark& added =
      state.frame.landmarks.emplace_back(Landmark{{}, {first.x, first.y, last.x, last.y}});
  std::string_view(name).copy(added.name.data(), added.name.size() - 1);
}

void fact(const char* name, const char* value, const char* meaning) {
  const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
  const float value_width = ImGui::CalcTextSize(value).x;
  const bool fits =
      ImGui::CalcTextSize(name).x + em(0.5F) + value_width <= ImGui::GetContentRegionAvail().x;
  ImGui::BeginGroup();
  coloured(kQuiet, name);
  if (fits) ImGui::SameLine();
  ImGui::SetCursorPosX(right - value_width);
  ImGui::TextUnformatted(value);
  ImGui::EndGroup();
  explain(meaning);
}

void columns(const char* name, const char* first, const char* second, const char* meaning,
             ImU32 colour) {
  const float width = ImGui::GetContentRegionAvail().x;
  const ImVec2 at = drawing_area(em(1));
  explain(meaning);
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddText(at, kQuiet, name);
  draw.AddText({std::round(at.x + (0.69F * width) - ImGui::CalcTextSize(first).x), at.y}, colour,
               first);
  draw.AddText({at.x + width - ImGui::CalcTextSize(second).x, at.y}, colour, second);
}

void legend(ImU32 colour, const char* meaning, bool follows) {
  if (follows) {
    ImGui::SameLine(0, em(0.7F));
    if (ImGui::GetContentRegionAvail().x < em(0.95F) + ImGui::CalcTextSize(meaning).x) {
      ImGui::NewLine();
    }
  }
  const ImVec2 at = ImGui::GetCursorScreenPos();
  ImGui::GetWindowDrawList()->AddRectFilled({at.x, at.y + em(0.2F)},
                                            {at.x + em(0.65F), at.y + em(0.85F)}, colour);
  ImGui::Dummy({em(0.65F), em(1)});
  ImGui::SameLine(0, em(0.3F));
  coloured(kQuiet, meaning);
}

ImVec2 drawing_area(float height) {
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  ImGui::Dummy({ImGui::GetContentRegionAvail().x, height});
  return corner;
}

void centred_text(ImVec2 centre, ImU32 colour, const char* text) {
  const ImVec2 size = ImGui::CalcTextSize(text);
  ImGui::GetWindowDrawList()->AddText(
      {std::round(centre.x - (size.x / 2)), std::round(centre.y - (size.y / 2))}, colour, text);
}

void label(const char* name, float spare) {
  const float left = ImGui::GetCursorPosX();
  ImGui::AlignTextToFramePadding();
  coloured(kQuiet, name);
  ImGui::SameLine(left + em(4.6F));
  ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x - spare);
}

bool choice_button(const char* title, bool chosen, float width) {
  const ImVec4* const colours = ImGui::GetStyle().Colors;
  ImGui::PushStyleColor(ImGuiCol_Button, colours[chosen ? ImGuiCol_ButtonActive : ImGuiCol_Button]);
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered,
                        colours[chosen ? ImGuiCol_ButtonActive : ImGuiCol_ButtonHovered]);
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
  const bool pressed = ImGui::Button(title, {width, 0});
  ImGui::PopStyleVar();
  ImGui::PopStyleColor(2);
  return pressed;
}

bool button(State& state, const char* title, float width, const char* help, bool enabled) {
  ImGui::BeginDisabled(!enabled);
  const bool pressed = choice_button(title, false, width);
  ImGui::EndDisabled();
  mark(state, title);
  explain(help);
  return pressed;
}

float share_of_line(int count) {
  const float gaps = ImGui::GetStyle().ItemSpacing.x * static_cast<float>(count - 1);
  return std::floor((ImGui::GetContentRegionAvail().x - gaps) / static_cast<float>(count));
}

void continue_at_right(float width) {
  ImGui::SameLine();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - width);
}

float field_width() { return em(3.9F); }

bool integer_field(State& state, const char* name, int& value, int least, int most) {
  return field(state, name, Text("{}", value).c_str(),
               [&](const char* typed) { value = parse_integer(typed, least, most); });
}

template <class Real>
bool decimal_field(State& state, const char* name, Real& value, Real least, Real most) {
  return field(state, name, Text("{:.{}g}", value, std::abs(value) < 1000 ? 4 : 5).c_str(),
               [&](const char* typed) { value = parse_decimal(typed, least, most); });
}
template bool decimal_field(State&, const char*, float&, float, float);
template bool decimal_field(State&, const char*, double&, double, double);

bool cell_field(State& state, const char* name, double& value, double most, float width) {
  return field(
      state, name, Text("{:.4g}", value).c_str(),
      [&](const char* typed) { value = parse_decimal(typed, -most, most) + 0.; }, width);
}

bool size_fields(State& state, const char* name, Size& size, int least, int most,
                 const char* help) {
  bool changed = integer_field(state, Text("{} width", name), size.width, least, most);
  explain(help);
  ImGui::SameLine(0, em(0.2F));
  ImGui::TextUnformatted("×");
  ImGui::SameLine(0, em(0.2F));
  changed = integer_field(state, Text("{} height", name), size.height, least, most) || changed;
  explain(help);
  return changed;
}

bool switch_control(State& state, const char* title, const char* name, bool& on, const char* help) {
  const bool clicked = ImGui::Checkbox(title, &on);
  mark(state, name);
  explain(help);
  return clicked;
}

ImU32 ink_on(Rgba pixel) {
  const int grey = ((77 * pixel.r) + (150 * pixel.g) + (29 * pixel.b)) / 256;
  return (grey * pixel.a) + (120 * (255 - pixel.a)) > 128 * 255 ? IM_COL32_BLACK : IM_COL32_WHITE;
}

bool worded_slider(const char* id, int& value, int most, const char* words) {
  const ImVec4 dark = ImGui::GetStyle().Colors[ImGuiCol_ButtonActive];
  ImGui::PushStyleColor(ImGuiCol_SliderGrab, dark);
  ImGui::PushStyleColor(ImGuiCol_SliderGrabActive, dark);
  const bool moved = ImGui::SliderInt(id, &value, 1, most, "", ImGuiSliderFlags_NoInput);
  ImGui::PopStyleColor(2);
  const ImVec2 first = ImGui::GetItemRectMin();
  const ImVec2 last = ImGui::GetItemRectMax();
  centred_text({(first.x + last.x) / 2, (first.y + last.y) / 2}, kPlain, words);
  return moved;
}

bool combo(State& state, const char* name, std::size_t& index, std::span<const char* const> entries,
           const char* help) {
  if (!ImGui::BeginCombo(Text("##{}", name), entries[index], ImGuiComboFlags_HeightLarge)) {
    mark(state, name);
    explain(help);
    return false;
  }
  const std::size_t before = index;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (ImGui::Selectable(entries[i], i == before)) index = i;
    mark(state, entries[i]);
  }
  if (state.frame.closing_menus) ImGui::CloseCurrentPopup();
  ImGui::EndCombo();
  return index != before;
}

}  // namespace gridlens::ui
