// The picture's area: zooming, panning, the pixel under the pointer, and the overlays' headlines.
#include <algorithm>
#include <cmath>

#include "ui/grid_view.hpp"
#include "ui/panels.hpp"
#include "ui/widgets.hpp"

namespace gridlens::ui {
namespace {

constexpr double kWheelStep = 1.25;

/// Returns whether the pointer is over the canvas.
bool follow_pointer(Transform& view) {
  const ImGuiIO& io = ImGui::GetIO();
  ImGui::SetCursorScreenPos(to_vec({view.canvas.left, view.canvas.top}));
  ImGui::InvisibleButton("picture", to_vec({view.canvas.width(), view.canvas.height()}),
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonMiddle);
  const bool moved = io.MouseDelta.x != 0 || io.MouseDelta.y != 0;
  if (ImGui::IsItemActive() && !ImGui::IsItemActivated() && moved) {
    view.pan(to_point(io.MouseDelta));
  }
  if (!ImGui::IsItemHovered()) return false;
  if (io.MouseWheel != 0) {
    view.zoom_about(to_point(io.MousePos), view.zoom * std::pow(kWheelStep, io.MouseWheel));
  }
  if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
    view.fitted ? view.zoom_about(to_point(io.MousePos), 1) : void(view.fitted = true);
  }
  return true;
}

void update_readout(State& state, const Texture& texture, bool hovered) {
  const ImVec2 pointer = ImGui::GetIO().MousePos;
  const Point at = state.view.to_picture({pointer.x + 0.5, pointer.y + 0.5});
  state.pointer = hovered ? std::optional(at) : std::nullopt;
  if (!hovered || at.x < 0 || at.y < 0 || at.x >= texture.size().width ||
      at.y >= texture.size().height) {
    state.readout.reset();
    return;
  }
  const int x = static_cast<int>(at.x);
  const int y = static_cast<int>(at.y);
  const auto& last = state.readout;
  if (last && last->x == x && last->y == y && last->revision == state.revision) return;
  state.readout = Readout{x, y, texture.read(x, y), state.revision};
}

/// A click, but not a drag, picks the warp that the Memory tab traces.
void pick_warp(State& state) {
  const ImVec2 dragged = ImGui::GetMouseDragDelta();
  if (!ImGui::IsItemDeactivated() || dragged.x != 0 || dragged.y != 0) return;
  if (const auto thread = GridView(state).pointed_thread()) state.look.warp = thread->warp();
}

void take_wanted_view(State& state) {
  if (!state.wanted_view || !state.up_to_date) return;
  const auto [zoom, centre] = *state.wanted_view;
  state.wanted_view.reset();
  Transform& view = state.view;
  view.fitted = true;
  if (!zoom) return;
  view.zoom = std::clamp(*zoom, Transform::kMinZoom, Transform::kMaxZoom);
  view.middle = centre.value_or(Point{view.size.width / 2., view.size.height / 2.});
  view.pan({});
}

/// A line of text on a dark plate, under the one before.
void headline(const Rect& canvas, float& top, const char* text, ImU32 colour) {
  const ImVec2 padding{em(0.5F), em(0.2F)};
  const float wrap = static_cast<float>(canvas.width()) - em(2);
  const ImVec2 size = ImGui::CalcTextSize(text, nullptr, false, wrap);
  const float left = static_cast<float>(canvas.left) + em(0.5F);
  const float bottom = top + size.y + (2 * padding.y);
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled({left, top}, {left + size.x + (2 * padding.x), bottom}, kCard, em(0.25F));
  draw.AddText(nullptr, 0, {left + padding.x, top + padding.y}, colour, text, nullptr, wrap);
  top = bottom + em(0.2F);
}

void draw_headlines(State& state) {
  constexpr float kPatienceMs = 300;
  const Rect& canvas = state.view.canvas;
  const ImU32 plain = ImGui::GetColorU32(ImGuiCol_Text);
  float top = static_cast<float>(canvas.top) + em(0.5F);
  if (state.revision > 0 && state.look.overlays.timing) {
    headline(canvas, top, timing_headline(state), plain);
  }
  if (state.revision > 0 && state.look.overlays.grid) {
    headline(canvas, top, grid_headline(state), plain);
  }
  state.headlines_height = top - static_cast<float>(canvas.top) - em(0.5F);
  if (!state.file_work.empty()) headline(canvas, top, state.file_work.c_str(), kWarning);
  if (state.device_taken && !state.up_to_date) {
    headline(canvas, top, "The picture waits for the measurement…", kWarning);
  }
  if (state.working_ms > kPatienceMs) {
    headline(canvas, top, Text("Filtering for {:.1f} s…", state.working_ms / 1000), kWarning);
  }
}

}  // namespace

void draw_canvas(State& state, const Texture& texture) {
  Transform& view = state.view;
  ImGui::PushClipRect(to_vec({view.canvas.left, view.canvas.top}),
                      to_vec({view.canvas.right, view.canvas.bottom}), false);
  if (state.revision > 0) {
    view.resize(state.plan.result_size());
    take_wanted_view(state);
    const bool hovered = follow_pointer(view);
    if (view.fitted) view.fit(grid_extent(state), em(1), state.headlines_height);
    update_readout(state, texture, hovered);
    pick_warp(state);
    draw_progress(state);
    if (state.look.overlays.grid) {
      draw_grid(state);
      draw_thread_card(state);
    }
  }
  draw_headlines(state);
  ImGui::PopClipRect();
  state.vertices = ImGui::GetWindowDrawList()->VtxBuffer.Size;
}

}  // namespace gridlens::ui
