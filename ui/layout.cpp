// Fixed panels around the picture.
#include "ui/panels.hpp"
#include "ui/widgets.hpp"

namespace gridlens::ui {
namespace {

struct Layout {
  Rect controls, canvas, inspector, status;
};

Layout lay_out(const State& state) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const double top = ImGui::GetFrameHeight();
  const double bottom = std::round(window.y - em(1.7F));
  const double left = std::round(std::min(em(17), window.x * 0.6F));
  // In a narrow window the inspector goes under the controls, to leave room for the picture.
  const bool inspector =
      state.inspector && (state.timing_overlay || state.grid_overlay) && window.x >= em(54);
  const double right = std::round(inspector ? window.x - em(17.5F) : window.x);
  return {{0, top, left, bottom},
          {left, top, right, bottom},
          {right, top, window.x, bottom},
          {0, bottom, window.x, window.y}};
}

template <class Contents>
void panel(const char* name, const Rect& rect, ImGuiWindowFlags flags, Contents contents) {
  if (rect.width() < 1 || rect.height() < 1) return;
  ImGui::SetNextWindowPos(to_vec({rect.left, rect.top}));
  ImGui::SetNextWindowSize(to_vec({rect.width(), rect.height()}));
  if (ImGui::Begin(name, nullptr,
                   flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                       ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBringToFrontOnFocus |
                       ImGuiWindowFlags_NoFocusOnAppearing)) {
    contents();
  }
  ImGui::End();
}

void draw_inspector(State& state) {
  if (state.revision == 0 || !state.inspector) return;
  if (state.timing_overlay) draw_timing(state);
  if (state.grid_overlay) draw_launch(state);
}

constexpr ImGuiWindowFlags kFixed =
    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

}  // namespace

void draw_splash() {
  const char* const text = "Opening…";
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  ImGui::GetForegroundDrawList()->AddText(
      {std::round((window.x - ImGui::CalcTextSize(text).x) / 2), std::round(window.y / 2)}, kQuiet,
      text);
}

void draw_controls(State& state) {
  state.landmarks.clear();
  draw_menu(state);
  const Layout layout = lay_out(state);
  panel("controls", layout.controls, 0, [&] {
    draw_filters(state);
    draw_kernel_controls(state);
    if (layout.inspector.width() < 1) draw_inspector(state);
  });
  state.dialog.draw(state);
}

void draw_views(State& state, const Texture& texture) {
  const Layout layout = lay_out(state);
  state.view.canvas = layout.canvas;
  panel("canvas", layout.canvas, kFixed | ImGuiWindowFlags_NoBackground,
        [&] { draw_canvas(state, texture); });
  panel("inspector", layout.inspector, 0, [&] { draw_inspector(state); });
  ImGui::PushStyleColor(ImGuiCol_WindowBg, ImGui::GetStyle().Colors[ImGuiCol_MenuBarBg]);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.75F), std::round(em(0.33F))});
  panel("status", layout.status, kFixed, [&] { draw_status(state); });
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
  draw_notices(state);
}

}  // namespace gridlens::ui
