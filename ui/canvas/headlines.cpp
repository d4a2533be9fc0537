// The lines in the top left corner of the picture: what it shows, and what is being waited for.
#include <algorithm>
#include "ui/filters/filter_view.hpp"
#include "ui/panels/actions.hpp"
#include "ui/panels/panels.hpp"
#include "ui/platform/fonts.hpp"
#include "ui/steps/rectangle_tool.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

/// A line of text on a dark plate, under the one before. A fraction is a bar along its foot.
Rect headline(const Rect& canvas, float& top, const char* text, ImU32 colour, float fraction = 0) {
  const ImVec2 padding{em(0.5F), em(0.2F)};
  const float wrap = static_cast<float>(canvas.width()) - em(2);
  const char* const end = drawable_piece(text).end();
  const ImVec2 size = ImGui::CalcTextSize(text, end, false, wrap);
  const float left = static_cast<float>(canvas.left) + em(0.5F);
  const float bottom = top + size.y + (2 * padding.y);
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled({left, top}, {left + size.x + (2 * padding.x), bottom}, kCard, em(0.25F));
  draw.AddText(nullptr, 0, {left + padding.x, top + padding.y}, colour, text, end, wrap);
  if (fraction > 0) {
    draw.AddRectFilled({left, bottom - em(0.15F)},
                       {left + (std::min(fraction, 1.F) * (size.x + (2 * padding.x))), bottom},
                       colour);
  }
  return {left, std::exchange(top, bottom + em(0.2F)), left + size.x + (2 * padding.x), bottom};
}

void draw_waits(const State& state, float top) {
  constexpr float kPatienceMs = 300;
  const Rect& canvas = state.frame.canvas;
  if (state.view.look.errors && !state.results.numbers.problem.empty()) {
    headline(canvas, top, Text("No heat map: {}.", state.results.numbers.problem), kWarning);
  }
  if (state.results.numbers_are_late &&
      (state.view.look.errors || state.results.shown.steps.end_in_codec())) {
    headline(canvas, top, "Measuring…", kWarning);
  }
  for (const std::optional<Task>* const task : {&state.results.opening, &state.results.saving}) {
    if (!*task || (*task)->since.milliseconds() < kPatienceMs / 2 || state.results.posing) continue;
    const float fraction = *(*task)->fraction;
    const Text percent(fraction > 0 && fraction < 0.99F ? Text(" {:.0f}%", 100 * fraction)
                                                        : Text(""));
    headline(canvas, top, Text("{}…{}", legible((*task)->words), percent), kWarning, fraction);
  }
  if (const Text text = lab_headline(state); *text != 0) headline(canvas, top, text, kWarning);
  if (!state.results.kept_back.empty()) {
    headline(canvas, top, legible(state.results.kept_back).c_str(), kWarning);
  }
  if (state.results.device_taken && !state.results.up_to_date) {
    headline(canvas, top, "The picture waits for the measurement…", kWarning);
  }
  if (state.results.working_ms > kPatienceMs) {
    headline(canvas, top, Text("Filtering for {:.1f} s…", state.results.working_ms / 1000),
             kWarning);
  }
}

/// Outside Inspect it is as short as can be.
Text launch_label(const State& state) {
  if (!state.shows_timing()) return grid_headline(state);
  if (state.view.look.inspector || state.document.settings.teaches()) {
    return Text("{} · {}", timing_headline(state), grid_headline(state));
  }
  const Launch& launch = state.studied().launch;
  return Text("{} · {}grid {} · block {}", timing_headline(state),
              state.results.device.teaches() ? "" : "CUDA's ", by(launch.grid), by(launch.block));
}

bool has_launch_label(const State& state) { return state.shows_timing() || state.shows_grid(); }

}  // namespace

Headlines headlines_of(const State& state) {
  Headlines lines;
  const auto add = [&](const Text& line) {
    if (*line != 0) lines.push_back(line);
  };
  if (has_launch_label(state)) {
    add(launch_label(state));
  }
  for (const FilterView* const view : filter_views()) add(view->headline(state));
  if (state.results.lab.verdict && state.lab.view != LabView::kYours) {
    add(Text("{}", state.lab.view == LabView::kRight ? "The right answer" : "The difference"));
  }
  if (state.results.numbers.errors) add(error_headline(*state.results.numbers.errors));
  add(difference_headline(state));
  return lines;
}

void offer_launch_label(State& state) {
  const Rect& label = state.frame.label;
  if (label.width() < 1 || state.view.look.inspector || state.view.tool) return;
  ImGui::SetCursorScreenPos(to_vec({label.left, label.top}));
  if (ImGui::InvisibleButton("label", to_vec({label.width(), label.height()}))) {
    enter_workspace(state, Workspace::kInspect);
  }
  mark(state, "launch label");
  if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
  explain(
      "The filters' time, and the blocks and threads that they run in. Click to inspect them. M "
      "hides this.");
}

void draw_headlines(State& state) {
  const Rect& canvas = state.frame.canvas;
  float top = static_cast<float>(canvas.top) + em(0.5F);
  state.frame.label = {};
  for (const Text& line : headlines_of(state)) {
    const Rect plate = headline(canvas, top, line, kPlain);
    if (has_launch_label(state) && state.frame.label.width() == 0) state.frame.label = plate;
  }
  if (state.view.tool) headline(canvas, top, tool_headline(*state.view.tool), kAccent);
  state.frame.headlines_height = top - static_cast<float>(canvas.top) - em(0.5F);
  if (state.frame.before) top += em(1.6F);  // Under the panes' tags.
  draw_waits(state, top);
}

}  // namespace gridlens::ui
