// Before and after: where the original and the result are drawn, and the wipe between them.
#include <algorithm>
#include <cmath>

#include "ui/panels/panels.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

/// What the result's view shows, in the original.
Transform original_view(const State& state, const Rect& canvas) {
  Transform view = state.view;
  view.canvas = canvas;
  view.size = state.source;
  view.pixel_height = state.pixel_height;
  const Settings& shown = state.shown;
  const Size sampled = shown.sampled_size(state.source);
  const double cell = shown.pool ? shown.cell : 1;
  const Point shrink{cell * state.source.width / sampled.width,
                     cell * state.source.height / sampled.height};
  if (shown.transpose) std::swap(view.middle.x, view.middle.y);
  view.zoom /= std::max(shrink.x, shrink.y);
  view.middle = {view.middle.x * shrink.x, view.middle.y * shrink.y};
  if (!shown.transpose) return view;
  if (view.fitted) {
    view.fit({0, 0, 1. * view.size.width, 1. * view.size.height}, em(1), state.headlines_height);
  }
  return view;
}

double wipe_line(const State& state) {
  return std::round(std::lerp(state.canvas.left, state.canvas.right, state.wipe));
}

/// At the top of a pane's left or right end.
void tag(const State& state, const Pane& pane, bool at_right, const char* text) {
  const ImVec2 size = ImGui::CalcTextSize(text);
  const float width = size.x + em(1);
  if (pane.clip.width() < width + em(1)) return;
  const ImVec2 first =
      to_vec({std::round(at_right ? pane.clip.right - em(0.5F) - width : pane.clip.left + em(0.5F)),
              std::round(pane.clip.top + em(0.5F) + state.headlines_height)});
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled(first, {first.x + width, first.y + size.y + em(0.4F)}, kCard, em(0.25F));
  draw.AddText({first.x + em(0.5F), first.y + em(0.2F)}, kAccent, text);
}

}  // namespace

Rect result_canvas(const State& state) {
  Rect canvas = state.canvas;
  if (state.comparison == Comparison::kSides) canvas.left = std::round(canvas.centre().x);
  return canvas;
}

void drag_wipe(State& state) {
  if (state.comparison != Comparison::kWipe) return;
  const Rect& canvas = state.canvas;
  const float reach = em(0.6F);
  ImGui::SetCursorScreenPos(to_vec({wipe_line(state) - reach, canvas.top}));
  ImGui::InvisibleButton("wipe", to_vec({2 * reach, canvas.height()}));
  mark(state, "wipe");
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
    ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  }
  if (ImGui::IsItemActive()) {
    state.wipe = std::clamp((ImGui::GetIO().MousePos.x - canvas.left) / canvas.width(), 0., 1.);
  }
}

void place_panes(State& state, bool original_ready) {
  const Rect& canvas = state.view.canvas;
  Rect left = state.canvas;
  state.after = Pane{state.view, canvas};
  if (!original_ready) return;
  if (state.holding_original) {
    state.before = Pane{original_view(state, canvas), canvas};
    state.after.reset();
  } else if (state.comparison == Comparison::kSides) {
    left.right = left.left + canvas.width();
    Rect clip = left;
    clip.right = canvas.left;
    state.before = Pane{original_view(state, left), clip};
  } else if (state.comparison == Comparison::kWipe) {
    left.right = state.after->clip.left = wipe_line(state);
    state.before = Pane{original_view(state, canvas), left};
  }
}

void draw_comparison(const State& state) {
  if (!state.before) return;
  tag(state, *state.before, state.after.has_value(), "Original");
  if (!state.after) return;
  tag(state, *state.after, false, state.numbers.errors ? "Error" : "Filtered");

  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const Rect& clip = state.after->clip;
  const bool wipe = state.comparison == Comparison::kWipe;
  const double half = std::max(std::round(em(0.06F)), 1.F);
  draw.AddRectFilled(to_vec({clip.left - half, clip.top}), to_vec({clip.left + half, clip.bottom}),
                     wipe ? kPlain : ImGui::GetColorU32(ImGuiCol_Separator));
  if (!wipe) return;
  const ImVec2 knob = to_vec({clip.left, clip.centre().y});
  draw.AddCircleFilled(knob, em(0.8F), kPlain);
  for (const float way : {-1.F, 1.F}) {
    const float base = knob.x + (way * em(0.15F));
    draw.AddTriangleFilled({base, knob.y - (way * em(0.3F))}, {knob.x + (way * em(0.55F)), knob.y},
                           {base, knob.y + (way * em(0.3F))}, kCanvas);
  }
}

}  // namespace gridlens::ui
