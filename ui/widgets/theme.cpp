#include "ui/widgets/theme.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>

#include "ui/platform/fonts.hpp"

namespace gridlens::ui {
namespace {

void paint(ImU32 colour, std::initializer_list<ImGuiCol> parts) {
  for (const ImGuiCol part : parts) {
    ImGui::GetStyle().Colors[part] = ImGui::ColorConvertU32ToFloat4(colour);
  }
}

}  // namespace

FontScope::FontScope(Font wanted) {
  if (wanted == Font::kLarge) need_large_font();
  const ImVector<ImFont*>& fonts = ImGui::GetIO().Fonts->Fonts;
  const int index = static_cast<int>(wanted);
  ImFont* const font = fonts[index < fonts.Size ? index : 0];
#if IMGUI_VERSION_NUM < 19200
  ImGui::PushFont(font);
#else
  ImGui::PushFont(font, font->LegacySize);
#endif
}

ImU32 ramp(float position) {
  constexpr std::array<ImU32, 4> kStops{IM_COL32(0, 114, 178, 255), kAccent, kHighlight,
                                        IM_COL32(213, 94, 0, 255)};
  const float along = std::clamp(position, 0.F, 1.F) * (kStops.size() - 1);
  const std::size_t stop = std::min(static_cast<std::size_t>(along), kStops.size() - 2);
  const ImVec4 a = ImGui::ColorConvertU32ToFloat4(kStops[stop]);
  const ImVec4 b = ImGui::ColorConvertU32ToFloat4(kStops[stop + 1]);
  const float t = along - static_cast<float>(stop);
  return ImGui::ColorConvertFloat4ToU32(
      {std::lerp(a.x, b.x, t), std::lerp(a.y, b.y, t), std::lerp(a.z, b.z, t), 1});
}

void apply_theme(float scale) {
  load_fonts(scale);

  ImGui::GetStyle() = ImGuiStyle();
  ImGui::StyleColorsDark();
  paint(kPlain, {ImGuiCol_Text});
  paint(kQuiet, {ImGuiCol_TextDisabled});
  paint(IM_COL32(32, 34, 38, 255), {ImGuiCol_WindowBg, ImGuiCol_ScrollbarBg});
  paint(IM_COL32(41, 43, 49, 255), {ImGuiCol_PopupBg, ImGuiCol_MenuBarBg});
  paint(IM_COL32(54, 57, 65, 255), {ImGuiCol_FrameBg, ImGuiCol_Button, ImGuiCol_TitleBg,
                                    ImGuiCol_TitleBgActive, ImGuiCol_Header});
  paint(IM_COL32(68, 72, 82, 255),
        {ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_ButtonHovered,
         ImGuiCol_HeaderHovered, ImGuiCol_Separator, ImGuiCol_Border});
  paint(IM_COL32(40, 98, 134, 255), {ImGuiCol_ButtonActive, ImGuiCol_HeaderActive,
                                     ImGuiCol_TextSelectedBg, ImGuiCol_PlotHistogram});
  paint(kAccent,
        {ImGuiCol_CheckMark, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_PlotLines});
  paint(IM_COL32(0, 0, 0, 130), {ImGuiCol_ModalWindowDimBg});

  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowPadding = {12, 10};
  style.FramePadding = {7, 3};
  style.ItemSpacing = {6, 5};
  style.CellPadding = {3, 1};
  style.WindowBorderSize = 0;
  style.FrameRounding = style.GrabRounding = style.PopupRounding = 4;
  style.ScrollbarSize = 11;
  style.ScaleAllSizes(scale);
}

}  // namespace gridlens::ui
