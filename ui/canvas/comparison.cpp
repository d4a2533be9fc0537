// Before and after: where the original and the result are drawn, and the wipe between them.
#include <algorithm>
#include <cmath>

#include "ui/panels/panels.hpp"
#include "ui/platform/fonts.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

/// What the result's view shows, in the original.
Transform original_view(const State& state, const Rect& canvas) {
  Transform view = state.view.transform;
  view.canvas = canvas;
  if (const auto& other = state.results.other) {
    // Another file is shown over as much of the screen as the result.
    const double across = 1. * other->size.width / view.size.width;
    const double down = 1. * other->size.height / view.size.height;
    view.zoom /= std::max(across, down);
    view.middle = {view.middle.x * across, view.middle.y * down};
    view.size = other->size;
    return view;
  }
  view.size = state.results.source;
  view.pixel_height = state.results.pixel_height;
  // Only the scale and a crop follow, so that what a step has shifted or flipped is seen to be.
  const Placement placement = state.results.shown.steps.geometry(state.results.source).placement;
  view.zoom /= placement.most_shrink();
  view.middle = {view.middle.x * std::abs(placement.shrink[0]),
                 view.middle.y * std::abs(placement.shrink[1])};
  if (placement.transposed) std::swap(view.middle.x, view.middle.y);
  const Size result = state.view.transform.size;
  const Rect part = Rect::between(placement.to_source({}),
                                  placement.to_source({1. * result.width, 1. * result.height}));
  if (part.left > -0.5 && part.top > -0.5 && part.right < view.size.width + 0.5 &&
      part.bottom < view.size.height + 0.5) {
    view.middle = {view.middle.x + part.left, view.middle.y + part.top};
  }
  if (placement.transposed && view.fitted) {
    view.fit({0, 0, 1. * view.size.width, 1. * view.size.height}, em(1),
             state.frame.headlines_height);
  }
  return view;
}

double wipe_line(const State& state) {
  return std::round(std::lerp(state.frame.canvas.left, state.frame.canvas.right, state.view.wipe));
}

Text result_tag(const State& state) {
  const Results& results = state.results;
  if (results.numbers.errors) return Text("Error");
  if (!results.other) return Text("Filtered");
  if (state.view.shows_difference && results.other->difference) {
    return Text("Difference from {}", legible(results.name));
  }
  return Text("{}{}", legible(results.name), state.has_launch() ? ", filtered" : "");
}

/// At the top of a pane's left or right end.
void tag(const State& state, const Pane& pane, bool at_right, const char* words) {
  const Text text =
      shortened(words, std::max(static_cast<float>(pane.clip.width()) - em(2), em(5)));
  const ImVec2 size = ImGui::CalcTextSize(text);
  const float width = size.x + em(1);
  if (pane.clip.width() < width + em(1)) return;
  const ImVec2 first =
      to_vec({std::round(at_right ? pane.clip.right - em(0.5F) - width : pane.clip.left + em(0.5F)),
              std::round(pane.clip.top + em(0.5F) + state.frame.headlines_height)});
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled(first, {first.x + width, first.y + size.y + em(0.4F)}, kCard, em(0.25F));
  draw.AddText({first.x + em(0.5F), first.y + em(0.2F)}, kAccent, text);
}

}  // namespace

Rect result_canvas(const State& state) {
  Rect canvas = state.frame.canvas;
  if (state.view.comparison == Comparison::kSides) canvas.left = std::round(canvas.centre().x);
  return canvas;
}

void drag_wipe(State& state) {
  if (state.view.comparison != Comparison::kWipe) return;
  const Rect& canvas = state.frame.canvas;
  const float reach = em(0.6F);
  ImGui::SetCursorScreenPos(to_vec({wipe_line(state) - reach, canvas.top}));
  ImGui::InvisibleButton("wipe", to_vec({2 * reach, canvas.height()}));
  mark(state, "wipe");
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
    ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  }
  if (ImGui::IsItemActive()) {
    state.view.wipe =
        std::clamp((ImGui::GetIO().MousePos.x - canvas.left) / canvas.width(), 0., 1.);
  }
}

void place_panes(State& state, bool original_ready) {
  const Rect& canvas = state.view.transform.canvas;
  Rect left = state.frame.canvas;
  state.frame.after = Pane{state.view.transform, canvas};
  if (!original_ready) return;
  if (state.view.holding_original) {
    state.frame.before = Pane{original_view(state, canvas), canvas};
    state.frame.after.reset();
  } else if (state.view.comparison == Comparison::kSides) {
    left.right = left.left + canvas.width();
    Rect clip = left;
    clip.right = canvas.left;
    state.frame.before = Pane{original_view(state, left), clip};
  } else if (state.view.comparison == Comparison::kWipe) {
    left.right = state.frame.after->clip.left = wipe_line(state);
    state.frame.before = Pane{original_view(state, canvas), left};
  }
}

Text difference_headline(const State& state) {
  const auto& other = state.results.other;
  if (!other) return Text("");
  const Size size = state.results.plan.result_size();
  if (other->size != size) {
    return Text("No PSNR: the sizes differ, {} and {}", by(other->size), by(size));
  }
  if (!other->difference) return Text("PSNR …");
  const auto& [psnr, pixels, largest] = *other->difference;
  if (pixels == 0) return Text("The two are equal, in every pixel");
  return Text("{} · {} of {} differ, by up to {}{}",
              std::isinf(psnr) ? Text("Equal but for alpha") : Text("PSNR {:.2f} dB", psnr),
              grouped(pixels), number_of(size.area(), "pixel"), number_of(largest, "code"),
              state.view.shows_difference ? " (yellow; black is equal)" : "");
}

void draw_comparison(const State& state) {
  if (!state.frame.before) return;
  const auto& other = state.results.other;
  tag(state, *state.frame.before, state.frame.after.has_value(),
      other ? legible(other->name).c_str() : "Original");
  if (!state.frame.after) return;
  tag(state, *state.frame.after, false, result_tag(state));

  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const Rect& clip = state.frame.after->clip;
  const bool wipe = state.view.comparison == Comparison::kWipe;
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
