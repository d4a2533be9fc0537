// The picture's area: zooming, panning, the pixel under the pointer, and the overlays.
#include <algorithm>
#include <cmath>

#include "ui/canvas/grid_view.hpp"
#include "ui/filters/filter_view.hpp"
#include "ui/panels/panels.hpp"
#include "ui/steps/rectangle_tool.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

constexpr double kWheelStep = 1.25;

/// Around a fitted picture. A crop's handles need room.
double margin_for(const State& state) {
  if (state.view.tool && state.view.tool->crops) return em(1);
  return state.view.full_screen ? 0 : em(0.5F);
}

/// Returns whether the pointer is over the canvas.
bool follow_pointer(State& state) {
  const ImGuiIO& io = ImGui::GetIO();
  Transform& view = state.view.transform;
  const Rect& canvas = state.frame.canvas;
  ImGui::SetCursorScreenPos(to_vec({canvas.left, canvas.top}));
  ImGui::InvisibleButton("picture", to_vec({canvas.width(), canvas.height()}),
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonMiddle);
  const bool moved = io.MouseDelta.x != 0 || io.MouseDelta.y != 0;
  if (ImGui::IsItemActive() && !ImGui::IsItemActivated() && moved &&
      (!state.view.tool || ImGui::IsMouseDown(ImGuiMouseButton_Middle))) {
    view.pan(to_point(io.MouseDelta));
  }
  if (!ImGui::IsItemHovered()) return false;
  Point pointer = to_point(io.MousePos);
  if (pointer.x < view.canvas.left) pointer.x += view.canvas.left - canvas.left;  // Side by side.
  if (io.MouseWheel != 0) view.zoom_about(pointer, view.zoom * std::pow(kWheelStep, io.MouseWheel));
  if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left) && !state.view.tool) {
    view.fitted ? view.zoom_about(pointer, 1) : void(view.fitted = true);
  }
  return true;
}

void update_readout(State& state, CanvasImages& images, bool hovered) {
  const ImVec2 mouse = ImGui::GetIO().MousePos;
  const Point pointer{mouse.x + 0.5, mouse.y + 0.5};
  const bool original = state.frame.before && state.frame.before->clip.contains(pointer);
  CanvasImage& image = original ? images.before() : images.pixels();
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

/// A click, but not a drag, picks the warp or the block that is traced.
void pick_warp(State& state) {
  const ImVec2 dragged = ImGui::GetMouseDragDelta();
  if (!ImGui::IsItemDeactivated() || dragged.x != 0 || dragged.y != 0) return;
  const GridView grid(state);
  if (const auto thread = grid.pointed_thread()) {
    state.view.look.warp = thread->warp();
  } else if (const auto place = grid.pointer(); place && grid.pass().teaching()) {
    state.view.look.warp.block = grid.block_at(*place);
  }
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

}  // namespace

void draw_overlays(State& state, CanvasImages& images) {
  // The grid's lane numbers have the pixels, where it draws them.
  const bool lanes = state.shows_grid() && GridView(state).detail() == Detail::kThreads;
  state.frame.values_drawn = 0;
  if (state.view.shows_values && state.frame.before) {
    state.frame.values_drawn +=
        draw_values(*state.frame.before, images.before(), &images.before().pyramid()->level(0));
  }
  if (!state.frame.after) return;
  const Pane& after = *state.frame.after;
  const ClipTo clipped(after.clip);
  draw_progress(state);
  if (state.shows_grid()) draw_grid(state);
  for (const FilterView* const view : filter_views()) view->draw_overlay(state);
  const Errors* const errors = images.shows_errors() ? state.results.numbers.errors.get() : nullptr;
  if (errors != nullptr) mark_oddities(*errors, after.view);
  if (!state.view.shows_values || lanes) return;
  state.frame.values_drawn +=
      errors != nullptr ? draw_error_values(after, images.heat_map, *errors)
                        : draw_values(after, images.pixels(), state.results.deep_result());
}

void draw_canvas(State& state, CanvasImages& images) {
  Transform& view = state.view.transform;

  if (state.results.revision > 0) {
    view.resize(state.results.plan.result_size());
    view.pixel_height =
        state.results.shown.steps.geometry(state.results.source).placement.transposed
            ? 1 / state.results.pixel_height
            : state.results.pixel_height;
    take_wanted_view(state);
    offer_launch_label(state);
    drag_wipe(state);
    const bool hovered = follow_pointer(state);
    if (view.fitted) {
      // Without a grid the label floats, so that the picture stays put when a filter is switched.
      const bool clear_of_label = (state.shows_grid() && !state.view.full_screen) ||
                                  (state.view.tool && state.view.tool->crops);
      view.fit(grid_extent(state), margin_for(state),
               clear_of_label ? state.frame.headlines_height : 0);
    }
    place_panes(state, images.before().pyramid() != nullptr);
    update_readout(state, images, hovered);
    pick_warp(state);
    draw_overlays(state, images);
    use_tool(state);
    draw_picture_menu(state);
    draw_comparison(state);
    draw_histogram(state);
    if (state.shows_grid()) draw_thread_card(state);
  }
  draw_headlines(state);
  state.frame.vertices = ImGui::GetWindowDrawList()->VtxBuffer.Size;
}

}  // namespace gridlens::ui
