// Dragging a step's region on the picture.
#include <algorithm>
#include <cmath>
#include "ui/panels/panels.hpp"
#include "ui/steps/rows.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

/// The whole pixels of a picture between two places.
Region region_between(Point from, Point to, Size picture) {
  const Rect rect = Rect::between(from, to);
  const auto within = [](double at, int most) {
    return static_cast<int>(std::clamp<double>(std::round(at), 0, most));
  };
  const Index corner{within(rect.left, picture.width), within(rect.top, picture.height)};
  return {corner,
          {within(rect.right, picture.width) - corner.x,
           within(rect.bottom, picture.height) - corner.y}};
}

}  // namespace

void drag_region(State& state) {
  Rows rows = rows_of(state.document.settings.steps, state.view.dismissed);
  const std::size_t index = state.view.region_row.value_or(rows.size());
  if (index >= rows.size()) {
    state.view.region_row.reset();
    return;
  }
  // The region is in the step's input, and later steps may have moved that.
  const std::span<const Row> all(rows.data(), rows.size());
  const Size input = steps_of(all.first(index)).geometry(state.results.source).size;
  const Placement later = steps_of(all.subspan(index + 1)).geometry(input).placement;
  const Transform& view = state.view.transform;
  if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeNWSE);
  const auto place = [&](ImVec2 pointer) {
    return later.to_source(view.to_picture(to_point(pointer)));
  };
  const Region dragged =
      region_between(place(ImGui::GetIO().MouseClickedPos[ImGuiMouseButton_Left]),
                     place(ImGui::GetIO().MousePos), input);
  if ((ImGui::IsItemActive() || ImGui::IsItemDeactivated()) && dragged.size.area() > 0) {
    if (!rows[index].region) {
      rows[index].group = Row::kOwnGroup;
    }
    edit_with_region(rows, index, [&](Row& row) { row.region = dragged; });
    rows[index].step.on = true;
    state.take_steps(steps_of(rows));
    if (ImGui::IsItemDeactivated()) state.view.region_row.reset();
  }
  const std::optional<Region>& region = rows[index].region;
  if (!region) return;
  const auto on_screen = [&](int x, int y) {
    return view.to_screen(later.to_result({1. * x, 1. * y}));
  };
  const auto [x, y] = region->corner;
  const Rect drawn =
      Rect::between(on_screen(x, y), on_screen(x + region->size.width, y + region->size.height));
  for (const auto& [colour, width] : {std::pair(kCanvas, 0.25F), {kPlain, 0.1F}}) {
    ImGui::GetWindowDrawList()->AddRect(to_vec({drawn.left, drawn.top}),
                                        to_vec({drawn.right, drawn.bottom}), colour, 0, 0,
                                        em(width));
  }
}

}  // namespace gridlens::ui
