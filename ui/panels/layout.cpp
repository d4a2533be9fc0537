// Fixed panels around the picture.
#include "ui/panels/panels.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

struct Layout {
  Rect controls, canvas, layers, strip, timeline, inspector, lesson, status;
};

Layout lay_out(const State& state) {
  const ImVec2 window = ImGui::GetIO().DisplaySize;
  const double top = state.view.full_screen ? 0 : ImGui::GetFrameHeight();
  const double bottom = state.view.full_screen ? window.y : std::round(window.y - em(1.7F));
  const float wanted = narrow_window() && state.shows(Tab::kLab) ? em(30) : em(17);
  const float left = state.view.controls ? std::round(std::min(wanted, window.x * 0.6F)) : 0;
  // In a narrow window the inspector goes under the controls, to leave room for the picture.
  const bool inspector = state.view.look.inspector && !(narrow_window() && state.view.controls);
  const float width = std::min(inspector_width(state.view.look.tab), 0.6F * (window.x - left));
  const double right = std::round(inspector ? window.x - width : window.x);
  const double lesson =
      bottom - std::ceil(std::min(lesson_height(state, window.x - left), 0.4F * window.y));
  const double timeline =
      lesson -
      (state.results.schedule ? std::round(std::min<double>(em(11.2F), 0.4 * (lesson - top))) : 0);
  const double strip = timeline - strip_height(state);
  const double layers = strip - layer_bar_height(state);
  return {{0, top, left, bottom},           {left, top, right, layers},
          {left, layers, right, strip},     {left, strip, right, timeline},
          {left, timeline, right, lesson},  {right, top, window.x, lesson},
          {left, lesson, window.x, bottom}, {0, bottom, window.x, window.y}};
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
  draw_menu(state);
  const Layout layout = lay_out(state);
  panel("controls", layout.controls, 0, [&] {
    draw_steps(state);
    draw_precision_controls(state);
    draw_kernel_controls(state);
    if (layout.inspector.width() < 1) draw_inspector(state);
  });
  // A whole drag is one step.
  if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) state.document.undo.note(state.document.settings);
}

void draw_views(State& state, CanvasImages& images) {
  const Layout layout = lay_out(state);
  state.frame.canvas = layout.canvas;
  state.view.transform.canvas = result_canvas(state);
  state.frame.before = state.frame.after = std::nullopt;
  panel("canvas", layout.canvas, kFixed | ImGuiWindowFlags_NoBackground,
        [&] { draw_canvas(state, images); });
  panel("layers", layout.layers, kFixed, [&] { draw_layer_bar(state); });
  panel("strip", layout.strip, kFixed, [&] { draw_strip(state); });
  panel("timeline", layout.timeline, kFixed, [&] { draw_timeline(state); });
  // Each tab is a window of its own, and so keeps its own scroll.
  panel(name_of(state.view.look.tab, kTabNames), layout.inspector, 0,
        [&] { draw_inspector(state); });
  ImGui::PushStyleColor(ImGuiCol_WindowBg, ImGui::GetStyle().Colors[ImGuiCol_MenuBarBg]);
  panel("lesson", layout.lesson, 0, [&] { draw_lesson(state); });
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.75F), std::round(em(0.33F))});
  panel("status", layout.status, kFixed, [&] { draw_status(state); });
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
  draw_notices(state);
  // Last: Dear ImGui 1.86 aborts if a tooltip appears after a dialog in that dialog's first frame.
  state.dialog.draw(state);
  draw_keys_sheet(state);
}

}  // namespace gridlens::ui
