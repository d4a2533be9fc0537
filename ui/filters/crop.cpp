// A crop's fields, its shapes, and its handles on the picture.
#include "gpu/filters/crop/crop.hpp"
#include "ui/filters/filter_view.hpp"
#include "ui/steps/crop_geometry.hpp"
#include "ui/steps/rectangle_tool.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

using filters::crop::Values;

constexpr std::array kShapeNames{"any", "the picture's", "1:1", "5:4", "4:3", "3:2", "16:9"};

/// Of width to height; 0 for any. Unless it is turned, it lies the way that the picture does.
double ratio_of(const CropShape& shape, Size input) {
  const double own = 1. * std::max(input.width, input.height) / std::min(input.width, input.height);
  const double ratio = std::array{0., own, 1., 5. / 4, 4. / 3, 3. / 2, 16. / 9}.at(shape.ratio);
  return ratio > 0 && (input.height > input.width) != shape.turned ? 1 / ratio : ratio;
}

/// The whole picture, if the step's rectangle has no part in it.
Region crop_of(const Step& step, Size input) {
  const Region part = step.as<Values>().within(input);
  return part.size.width > 0 && part.size.height > 0 ? part : Region{{}, input};
}

bool draw_shape(State& state, Region& crop, Size input) {
  CropShape& shape = state.view.crop_shape;
  label("Shape", em(3.4F));
  bool changed = combo(state, "shape", shape.ratio, kShapeNames,
                       "The ratio of the sides, which the handles then keep.");
  ImGui::SameLine();
  const bool turned =
      button(state, "Turn", share_of_line(1), "Between landscape and portrait.", shape.ratio > 0);
  shape.turned = shape.turned != turned;
  changed = (changed || turned) && shape.ratio > 0;
  if (changed) crop = with_ratio(turned ? Region{{}, input} : crop, ratio_of(shape, input));
  return changed;
}

bool draw_controls(State& state, Step& step, Size input) {
  if (input.area() == 0) return false;
  Region crop = crop_of(step, input);
  bool changed = draw_shape(state, crop, input);
  label("Size");
  changed = size_fields(state, "Crop", crop.size, 1, kMaxSide, "In pixels.") || changed;
  label("Corner");
  changed = integer_field(state, "Left", crop.corner.x, 0, input.width - 1) || changed;
  explain("The first column that is kept.");
  ImGui::SameLine(0, em(0.4F) + ImGui::CalcTextSize("×").x);
  changed = integer_field(state, "Top", crop.corner.y, 0, input.height - 1) || changed;
  explain("The first row that is kept.");
  if (changed) step.values = Values{crop};
  return changed;
}

/// Nothing outside the rectangle and its handles.
std::optional<Index> grip_at(Point pointer, const Rect& drawn) {
  const double reach = em(0.7F);
  if (!Rect{drawn.left - reach, drawn.top - reach, drawn.right + reach, drawn.bottom + reach}
           .contains(pointer)) {
    return std::nullopt;
  }
  const auto side = [&](double at, double first, double last) {
    const double inward = std::min(reach, (last - first) / 3);
    return (at > last - inward ? 1 : 0) - (at < first + inward ? 1 : 0);
  };
  return Index{side(pointer.x, drawn.left, drawn.right), side(pointer.y, drawn.top, drawn.bottom)};
}

ImGuiMouseCursor cursor_for(Index grip) {
  if (grip.x != 0 && grip.y != 0) {
    return grip.x == grip.y ? ImGuiMouseCursor_ResizeNWSE : ImGuiMouseCursor_ResizeNESW;
  }
  if (grip == Index{}) return ImGuiMouseCursor_ResizeAll;
  return grip.x != 0 ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS;
}

/// What goes is dimmed, and what stays has lines at its thirds.
void draw_handles(const Rect& drawn, const Rect& picture) {
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const auto fill = [&](const Rect& rect, ImU32 colour) {
    draw.AddRectFilled(to_vec({rect.left, rect.top}), to_vec({rect.right, rect.bottom}), colour);
  };
  for (const Rect& outside : {Rect{picture.left, picture.top, picture.right, drawn.top},
                              {picture.left, drawn.bottom, picture.right, picture.bottom},
                              {picture.left, drawn.top, drawn.left, drawn.bottom},
                              {drawn.right, drawn.top, picture.right, drawn.bottom}}) {
    fill(outside, with_alpha(kCanvas, 170));
  }
  const auto at = [&](double x, double y) {
    return Point{std::round(std::lerp(drawn.left, drawn.right, x)),
                 std::round(std::lerp(drawn.top, drawn.bottom, y))};
  };
  for (const double third : {1. / 3, 2. / 3}) {
    const auto [x, y] = at(third, third);
    fill({x, drawn.top, x + 1, drawn.bottom}, with_alpha(kPlain, 120));
    fill({drawn.left, y, drawn.right, y + 1}, with_alpha(kPlain, 120));
  }
  outline_on_picture(drawn);
  for (const Index place : {Index{0, 0}, {1, 0}, {2, 0}, {0, 1}, {2, 1}, {0, 2}, {1, 2}, {2, 2}}) {
    const auto [x, y] = at(place.x / 2., place.y / 2.);
    for (const auto& [colour, half] : {std::pair(kCanvas, em(0.35F)), {kPlain, em(0.27F)}}) {
      fill({x - half, y - half, x + half, y + half}, colour);
    }
  }
}

bool drag(State& state, Step& step, Size input) {
  const Transform& view = state.view.transform;
  const auto on_screen = [&](const Region& crop) {
    return Rect::between(view.to_screen({1. * crop.corner.x, 1. * crop.corner.y}),
                         view.to_screen({(1. * crop.corner.x) + crop.size.width,
                                         (1. * crop.corner.y) + crop.size.height}));
  };
  const ImGuiIO& io = ImGui::GetIO();
  const Point pressed = view.to_picture(to_point(io.MouseClickedPos[ImGuiMouseButton_Left]));
  Frame& frame = state.frame;
  Region crop = crop_of(step, input);
  if (!ImGui::IsItemActive() || ImGui::IsItemActivated()) {
    std::optional<Index> grip = grip_at(to_point(io.MousePos), on_screen(crop));
    // The whole picture cannot move, so a drag in it begins a new rectangle too.
    if (grip == Index{} && crop.size == input) grip.reset();
    frame.grip = grip.value_or(Index{1, 1});
    frame.gripped = grip ? crop : region_between(pressed, pressed, input);
  }
  if (ImGui::IsItemHovered() || ImGui::IsItemActive()) {
    ImGui::SetMouseCursor(cursor_for(frame.grip));
  }
  const bool dragging = ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 2);
  if (dragging) {
    const Point pointer = view.to_picture(to_point(io.MousePos));
    const Point from = frame.gripped.size.area() > 0
                           ? pressed
                           : Point{1. * frame.gripped.corner.x, 1. * frame.gripped.corner.y};
    crop = dragged(frame.gripped, frame.grip, {pointer.x - from.x, pointer.y - from.y},
                   ratio_of(state.view.crop_shape, input), input);
    step.values = Values{crop};
  }
  draw_handles(on_screen(crop), view.picture());
  if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) end_tool(state);
  return dragging;
}

void start(State& state) {
  state.view.tool ? end_tool(state) : start_last(state, filter_of<Values>());
}

constexpr std::array<FilterView::Shortcut, 1> kShortcuts{{{"Crop", "Ctrl+X", ctrl('x'), start}}};

}  // namespace

constexpr FilterView filter_view::crop{
    .draw_controls = draw_controls, .drag = drag, .shortcuts = kShortcuts};

}  // namespace gridlens::ui
