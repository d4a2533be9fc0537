// The picture's area: zooming, panning, the pixel under the pointer, and the overlays' headlines.
#include <algorithm>
#include <cmath>

#include "ui/canvas/grid_view.hpp"
#include "ui/filters/filter_view.hpp"
#include "ui/panels/panels.hpp"
#include "ui/platform/fonts.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

/// None where our launch would be taken for the user's: while the original stands in for their
/// kernel's picture, or their program's is shown.
Overlays overlays_of(const State& state) {
  const bool theirs = (state.document.settings.own && !state.results.shown.own) ||
                      (state.lab.watches_result() && state.shows(Tab::kLab));
  return theirs ? Overlays{false, false} : state.view.look.overlays;
}

constexpr double kWheelStep = 1.25;

/// Returns whether the pointer is over the canvas.
bool follow_pointer(State& state) {
  const ImGuiIO& io = ImGui::GetIO();
  Transform& view = state.view.transform;
  const Rect& canvas = state.frame.canvas;
  ImGui::SetCursorScreenPos(to_vec({canvas.left, canvas.top}));
  ImGui::InvisibleButton("picture", to_vec({canvas.width(), canvas.height()}),
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonMiddle);
  const bool moved = io.MouseDelta.x != 0 || io.MouseDelta.y != 0;
  if (ImGui::IsItemActive() && !ImGui::IsItemActivated() && moved) {
    view.pan(to_point(io.MouseDelta));
  }
  if (!ImGui::IsItemHovered()) return false;
  Point pointer = to_point(io.MousePos);
  if (pointer.x < view.canvas.left) pointer.x += view.canvas.left - canvas.left;  // Side by side.
  if (io.MouseWheel != 0) view.zoom_about(pointer, view.zoom * std::pow(kWheelStep, io.MouseWheel));
  if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
    view.fitted ? view.zoom_about(pointer, 1) : void(view.fitted = true);
  }
  return true;
}

void update_readout(State& state, CanvasImages& images, bool hovered) {
  const ImVec2 mouse = ImGui::GetIO().MousePos;
  const Point pointer{mouse.x + 0.5, mouse.y + 0.5};
  const bool original = state.frame.before && state.frame.before->clip.contains(pointer);
  CanvasImage& image = original ? images.original : images.pixels();
  const Point at = (original ? state.frame.before->view : state.view.transform).to_picture(pointer);
  state.frame.pointer = hovered && !original ? std::optional(at) : std::nullopt;
  if (!hovered || !Rect{0, 0, 1. * image.size().width, 1. * image.size().height}.contains(at)) {
    state.frame.readout.reset();
    return;
  }
  const int x = static_cast<int>(at.x);
  const int y = static_cast<int>(at.y);
  const auto& last = state.frame.readout;
  const bool known = !image.pyramid() && last && last->x == x && last->y == y &&
                     last->revision == state.results.revision && last->original == original;
  state.frame.readout = Readout{x,
                                y,
                                known ? last->colour : image.read({{x, y}, {1, 1}})(0, 0),
                                state.results.revision,
                                original,
                                {}};
  const Image* const deep = original ? &image.pyramid()->level(0) : state.results.deep_result();
  if (deep != nullptr && deep->deep()) state.frame.readout->floats = deep->floats()(x, y);
  if (!original) state.frame.last_pointed = Index{x, y};
}

/// A click, but not a drag, picks the warp that the Memory tab traces.
void pick_warp(State& state) {
  const ImVec2 dragged = ImGui::GetMouseDragDelta();
  if (!ImGui::IsItemDeactivated() || dragged.x != 0 || dragged.y != 0) return;
  if (const auto thread = GridView(state).pointed_thread()) state.view.look.warp = thread->warp();
}

void take_wanted_view(State& state) {
  if (!state.view.wanted_view || !state.results.up_to_date) return;
  const auto [zoom, centre] = *state.view.wanted_view;
  state.view.wanted_view.reset();
  Transform& view = state.view.transform;
  view.fitted = true;
  if (!zoom) return;
  view.zoom = std::clamp(*zoom, kMinZoom, kMaxZoom);
  view.middle = centre.value_or(Point{view.size.width / 2., view.size.height / 2.});
  view.pan({});
}

/// A line of text on a dark plate, under the one before. A fraction is a bar along its foot.
void headline(const Rect& canvas, float& top, const char* text, ImU32 colour, float fraction = 0) {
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
  top = bottom + em(0.2F);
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

void draw_headlines(State& state) {
  const Rect& canvas = state.frame.canvas;
  const ImU32 plain = ImGui::GetColorU32(ImGuiCol_Text);
  float top = static_cast<float>(canvas.top) + em(0.5F);
  if (state.results.revision > 0 && overlays_of(state).timing) {
    headline(canvas, top, timing_headline(state), plain);
  }
  if (state.results.revision > 0 && overlays_of(state).grid) {
    headline(canvas, top, grid_headline(state), plain);
  }
  const Numbers& numbers = state.results.numbers;
  for (const FilterView* const view : filter_views()) {
    if (const Text text = view->headline(state); *text != 0) headline(canvas, top, text, plain);
  }
  if (state.results.lab.verdict && state.lab.view != LabView::kYours) {
    headline(canvas, top, state.lab.view == LabView::kRight ? "The right answer" : "The difference",
             kAccent);
  }
  if (numbers.errors) headline(canvas, top, error_headline(*numbers.errors), plain);
  state.frame.headlines_height = top - static_cast<float>(canvas.top) - em(0.5F);
  if (state.frame.before) top += em(1.6F);  // Under the panes' tags.
  draw_waits(state, top);
}

/// The grid's lane numbers have the pixels, where it draws them.
void draw_overlays(State& state, CanvasImages& images) {
  const bool lanes = overlays_of(state).grid && GridView(state).detail() == Detail::kThreads;
  state.frame.values_drawn = 0;
  if (state.view.shows_values && state.frame.before) {
    state.frame.values_drawn +=
        draw_values(*state.frame.before, images.original, &images.original.pyramid()->level(0));
  }
  if (!state.frame.after) return;
  const Pane& after = *state.frame.after;
  const ClipTo clipped(after.clip);
  draw_progress(state);
  if (overlays_of(state).grid) draw_grid(state);
  for (const FilterView* const view : filter_views()) view->draw_overlay(state);
  const Errors* const errors = images.shows_errors() ? state.results.numbers.errors.get() : nullptr;
  if (errors != nullptr) mark_oddities(*errors, after.view);
  if (!state.view.shows_values || lanes) return;
  state.frame.values_drawn +=
      errors != nullptr ? draw_error_values(after, images.heat_map, *errors)
                        : draw_values(after, images.pixels(), state.results.deep_result());
}

}  // namespace

void draw_canvas(State& state, CanvasImages& images) {
  Transform& view = state.view.transform;
  const ClipTo clipped(state.frame.canvas);
  if (state.results.revision > 0) {
    view.resize(state.results.plan.result_size());
    view.pixel_height =
        state.results.shown.steps.geometry(state.results.source).placement.transposed
            ? 1 / state.results.pixel_height
            : state.results.pixel_height;
    take_wanted_view(state);
    drag_wipe(state);
    const bool hovered = follow_pointer(state);
    if (view.fitted) {
      view.fit(grid_extent(state), state.view.full_screen ? 0 : em(1),
               state.view.full_screen ? 0 : state.frame.headlines_height);
    }
    place_panes(state, images.original.pyramid() != nullptr);
    update_readout(state, images, hovered);
    pick_warp(state);
    draw_overlays(state, images);
    draw_comparison(state);
    draw_histogram(state);
    if (overlays_of(state).grid) draw_thread_card(state);
  }
  draw_headlines(state);
  state.frame.vertices = ImGui::GetWindowDrawList()->VtxBuffer.Size;
}

}  // namespace gridlens::ui
