#include "ui/widgets/slider.hpp"

#include <imgui_internal.h>
#include <algorithm>
#include <cmath>
#include "gpu/core/support/parse.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

double signed_power(double value, double power) {
  return std::copysign(std::pow(std::abs(value), power), value);
}

/// From 0 to 1.
double position_of(double value, const Range& range) {
  const auto along = [&](double v) { return signed_power(v, 1 / range.power); };
  return std::clamp((along(value) - along(range.least)) / (along(range.most) - along(range.least)),
                    0., 1.);
}

double value_at(double position, const Range& range) {
  const auto along = [&](double v) { return signed_power(v, 1 / range.power); };
  return signed_power(std::lerp(along(range.least), along(range.most), position), range.power);
}

/// The nearest of the slider's steps, and so many further on.
double stepped(double value, const Range& range, double further = 0) {
  const double per_unit = std::pow(10, range.decimals);
  return std::clamp((std::round(value * per_unit) + further) / per_unit, range.least, range.most) +
         0.;
}

bool draw_field(State& state, const Slider& slider, double& value) {
  const Range& range = slider.range;
  if (slider.largest_typed > 0) {
    return decimal_field(state, slider.field, value, -slider.largest_typed, slider.largest_typed);
  }
  if (range.decimals > 0) return decimal_field(state, slider.field, value, range.least, range.most);
  auto whole = static_cast<int>(value);
  const bool typed = integer_field(state, slider.field, whole, static_cast<int>(range.least),
                                   static_cast<int>(range.most));
  value = whole;
  return typed;
}

/// It is filled from zero to the value.
void draw_track(const Rect& track, const Range& range, double value, bool focused) {
  const auto x_of = [&](double v) {
    return std::round(std::lerp(track.left, track.right, position_of(v, range)));
  };
  const double half = std::round(em(0.13F));
  const double y = std::round(track.centre().y);
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled(to_vec({track.left, y - half}), to_vec({track.right, y + half}),
                     ImGui::GetColorU32(ImGuiCol_FrameBgHovered));
  draw.AddRectFilled(to_vec({std::min(x_of(0), x_of(value)), y - half}),
                     to_vec({std::max(x_of(0), x_of(value)), y + half}), kAccent);
  draw.AddCircleFilled(to_vec({x_of(value), y}), em(0.36F), focused ? kPlain : kAccent);
  if (focused) draw.AddCircle(to_vec({x_of(value), y}), em(0.45F), kAccent, 0, em(0.12F));
}

/// A click on the knob takes the focus, and leaves the value alone.
bool rests_on_knob(const Rect& track, double position) {
  const ImGuiIO& io = ImGui::GetIO();
  return io.MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] < 1 &&
         std::abs(io.MousePos.x - std::lerp(track.left, track.right, position)) < em(0.5F);
}

/// For the last item. Returns whether it has the focus.
bool follow_focus(SliderFocus& focus) {
  if (ImGui::IsItemActivated()) focus.id = ImGui::GetItemID();
  if (focus.id != ImGui::GetItemID()) return false;
  focus.drawn = true;
  focus.hovered = ImGui::IsItemHovered();
  return true;
}

}  // namespace

bool draw_slider(State& state, const Slider& slider, double& value) {
  const ImGuiIO& io = ImGui::GetIO();
  const Range& range = slider.range;
  ImGui::AlignTextToFramePadding();
  coloured(kQuiet, slider.title);
  continue_at_right(field_width());
  bool set = draw_field(state, slider, value);
  explain(slider.help);

  ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y);
  ImGui::InvisibleButton(slider.title,
                         {std::max(ImGui::GetContentRegionAvail().x, em(1)), std::round(em(0.9F))});
  mark(state, Text("{} slider", normalised(slider.title)));
  explain(Text("{}\nAfter a click, the wheel and the arrow keys step it. A double click resets it.",
               slider.help));
  const ImVec2 first = ImGui::GetItemRectMin();
  const ImVec2 last = ImGui::GetItemRectMax();
  const Rect track{first.x + em(0.4F), first.y, last.x - em(0.4F), last.y};
  const bool focused = follow_focus(state.frame.slider);
  const float wheel = ImGui::IsItemHovered() && io.MouseWheel != 0
                          ? std::copysign(std::ceil(std::abs(io.MouseWheel)), io.MouseWheel)
                          : 0;
  const double steps =
      focused ? wheel + static_cast<float>(std::exchange(state.frame.slider.arrows, 0)) : 0;
  const double before = value;
  if (ImGui::IsItemActive() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
    value = slider.initial;
    ImGui::ClearActiveID();
  } else if (ImGui::IsItemActive() && !rests_on_knob(track, position_of(value, range))) {
    value = stepped(
        value_at(std::clamp((io.MousePos.x - track.left) / track.width(), 0., 1.), range), range);
    set = true;
  } else if (steps != 0) {
    value = stepped(value, range, steps);
  }
  draw_track(track, range, value, focused);
  return set || value != before;
}

}  // namespace gridlens::ui
