// Fixed panels around the picture.
#include "ui/panels/panels.hpp"
#include "ui/steps/rectangle_tool.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

struct Layout {
  Rect controls, canvas, layers, strip, drawer, inspector, lesson, status;
};

/// What a tab shows under the picture.
float drawer_height(const State& state) {
  if (state.results.schedule) return em(11.2F);
  return std::max(thread_drawer_height(state), latency_sketch_height(state));
}

void draw_drawer(State& state) {
  if (state.results.schedule) {
    draw_timeline(state);
  } else if (state.shows(Tab::kWarps)) {
    draw_thread_drawer(state);
  } else {
    draw_latency_sketch(state);
  }
}

Layout lay_out(const State& state) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const double top = state.view.full_screen ? 0 : ImGui::GetFrameHeight();
  const double bottom = state.view.full_screen ? window.y : std::round(window.y - em(1.7F));
  const float wanted = em(std::max(state.preferences.panel_width,
                                   narrow_window() && state.shows(Tab::kLab) ? 30.F : 0));
  const auto& named = state.view.look.controls;
  // A whole program has no use for the filters.
  const bool controls =
      state.view.controls && !state.shows_program() &&
      (!named || !named->empty() || (narrow_window() && state.view.look.inspector));
  const float left = controls ? std::round(std::min(wanted, window.x * 0.6F)) : 0;
  // In a narrow window the inspector goes under the controls, to leave room for the picture.
  const bool inspector = state.view.look.inspector && !(narrow_window() && controls);
  const float width = std::min(em(inspector_ems(state.view.look.tab)), 0.6F * (window.x - left));
  const double right = std::round(inspector ? window.x - width : window.x);
  const double words = narrow_window() ? left : 0;
  const double lesson =
      bottom - std::ceil(std::min(lesson_height(state, static_cast<float>(right - words)),
                                  0.45F * window.y));
  const double drawer =
      lesson - std::round(std::min<double>(drawer_height(state), 0.4 * (lesson - top)));
  const double strip = drawer - strip_height(state);
  const double layers = strip - layer_bar_height(state);
  return {{0, top, left, narrow_window() ? bottom : lesson},
          {left, top, right, layers},
          {left, layers, right, strip},
          {left, strip, right, drawer},
          {left, drawer, right, lesson},
          {right, top, window.x, bottom},
          {words, lesson, right, bottom},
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

/// The canvas's left edge widens the panel beside it.
void drag_panel_edge(State& state, const Rect& controls) {
  if (controls.width() < 1) return;
  ImGui::SetCursorScreenPos(to_vec({controls.right, controls.top}));
  ImGui::InvisibleButton("panel edge", to_vec({em(0.4F), controls.height()}));
  mark(state, "panel edge");
  if (!ImGui::IsItemHovered() && !ImGui::IsItemActive()) return;
  ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  ImGui::GetWindowDrawList()->AddRectFilled(
      ImGui::GetItemRectMin(), to_vec({controls.right + em(0.15F), controls.bottom}), kAccent);
  if (ImGui::IsItemActive() && !ImGui::IsItemActivated()) {
    const float wanted =
        std::min(ImGui::GetIO().MousePos.x, 0.6F * ImGui::GetIO().DisplaySize.x) / em(1);
    state.preferences.panel_width =
        std::clamp(std::round(wanted), kLeastPanelWidth, kMostPanelWidth);
  }
}

void draw_left_panel(State& state, bool with_inspector) {
  draw_steps(state);
  draw_precision_controls(state);
  draw_kernel_controls(state);
  if (state.view.look.controls) {
    ImGui::Spacing();
    if (button(state, "All controls", share_of_line(1),
               "The lesson shows only those that it is about. C does the same.")) {
      state.view.look.controls.reset();
    }
  }
  if (with_inspector) draw_inspector(state);
}

constexpr ImGuiWindowFlags kFixed =
    ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

}  // namespace

bool narrow_window() { return ImGui::GetIO().DisplaySize.x < em(55); }

void draw_splash(float fraction) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const ImVec2 first{std::round((window.x / 2) - em(6)), std::round(window.y / 2)};
  ImDrawList& draw = *ImGui::GetForegroundDrawList();
  draw.AddText({first.x, first.y - em(1.4F)}, kQuiet, "Opening…");
  draw.AddRectFilled(first, {first.x + em(12), first.y + em(0.25F)}, with_alpha(kQuiet, 80));
  draw.AddRectFilled(first, {first.x + em(12 * fraction), first.y + em(0.25F)}, kAccent);
}

void draw_controls(State& state) {
  state.frame.landmarks.clear();
  state.lab.editing = false;
  state.thumbnails.wanted.clear();
  state.frame.seeking_frames = std::max(state.frame.seeking_frames - 1, 0);
  if (!state.view.look.inspector) state.frame.listed_tab.reset();
  draw_menu(state);
  const Layout layout = lay_out(state);
  SliderFocus& slider = state.frame.slider;
  if (!std::exchange(slider.drawn, false) || ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
    slider = {};
  }
  panel("controls", layout.controls, slider.hovered ? ImGuiWindowFlags_NoScrollWithMouse : 0,
        [&] { draw_left_panel(state, layout.inspector.width() < 1); });
  // A whole drag is one step.
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) state.document.undo.note(state.document.settings);
  prepare_tool(state);
}

void draw_views(State& state, CanvasImages& images) {
  const Layout layout = lay_out(state);
  state.frame.canvas = layout.canvas;
  state.view.transform.canvas = result_canvas(state);
  state.frame.before = state.frame.after = std::nullopt;
  panel("canvas", layout.canvas, kFixed | ImGuiWindowFlags_NoBackground, [&] {
    const ClipTo clipped(layout.canvas);
    drag_panel_edge(state, layout.controls);
    state.shows_program() ? draw_program_buffers(state) : draw_canvas(state, images);
  });
  panel("layers", layout.layers, kFixed, [&] { draw_layer_bar(state); });
  panel("strip", layout.strip, kFixed, [&] { draw_strip(state); });
  panel("drawer", layout.drawer, kFixed, [&] { draw_drawer(state); });
  // Each tab is a window of its own, and so keeps its own scroll.
  panel(name_of(state.view.look.tab, kTabNames), layout.inspector, 0,
        [&] { draw_inspector(state); });
  ImGui::PushStyleColor(ImGuiCol_WindowBg, ImGui::GetStyle().Colors[ImGuiCol_MenuBarBg]);
  panel("lesson", layout.lesson, 0, [&] { draw_lesson(state); });
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.75F), std::round(em(0.33F))});
  panel("status", layout.status, kFixed, [&] { draw_status(state); });
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
  draw_facts(state);
  draw_notices(state);
  // Last: Dear ImGui 1.86 aborts if a tooltip appears after a dialog in that dialog's first frame.
  state.dialog.draw(state);
  draw_keys_sheet(state);
}

}  // namespace gridlens::ui
