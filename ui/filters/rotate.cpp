// Quarter turns, and straightening over guide lines.
#include "gpu/filters/rotate/rotate.hpp"
#include "ui/filters/filter_view.hpp"
#include "ui/steps/rectangle_tool.hpp"
#include "ui/widgets/slider.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

using filters::rotate::Values;

/// From −180 to 180, with no more decimals than were given.
double wrapped(double degrees) {
  return (std::round(std::remainder(degrees, 360) * 1e9) / 1e9) + 0.;
}

/// Turns the picture as it is seen, which after a crop takes a further step.
template <int Degrees>
void turn(State& state) {
  end_tool(state);
  Rows rows = panel_rows(state);
  Step& step = rows[last_row_for(rows, filter_of<Values>())].step;
  step.values =
      Values{wrapped((std::exchange(step.on, true) ? step.as<Values>().degrees : 0) + Degrees)};

  state.take_steps(steps_of(rows));
}

bool draw_controls(State& state, Step& step, Size /*input*/) {
  constexpr double kMostSlant = 44.9;  // At 45 it would become the next quarter turn's.
  auto& values = step.as<Values>();
  const double before = values.degrees;
  const float width = share_of_line(2);
  if (button(state, "Turn left", width, "By a right angle. Ctrl+Shift+T does the same.")) {
    turn<-90>(state);
  }
  ImGui::SameLine();
  if (button(state, "Turn right", width, "By a right angle. Ctrl+T does the same.")) {
    turn<90>(state);
  }
  double slant = wrapped(values.slant());
  if (draw_slider(state,
                  {"Straighten",
                   "In degrees, clockwise. What would be left empty is cropped away.",
                   {-kMostSlant, kMostSlant, 1, 2}},
                  slant)) {
    values.degrees = wrapped(values.degrees - values.slant() + slant);
  }
  if (state.frame.slider.id == ImGui::GetID("Straighten")) {
    state.frame.guides_frame = ImGui::GetFrameCount();
  }
  return values.degrees != before;
}

void draw_guides(const State& state) {
  if (state.frame.guides_frame != ImGui::GetFrameCount() || state.results.posing) return;
  const Rect& canvas = state.view.transform.canvas;
  const Rect picture = state.view.transform.picture();
  const Rect seen{std::max(picture.left, canvas.left), std::max(picture.top, canvas.top),
                  std::min(picture.right, canvas.right), std::min(picture.bottom, canvas.bottom)};
  const double spacing = em(3.5F);
  const auto line = [](const Rect& thin) {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled(to_vec({thin.left, thin.top}), to_vec({thin.right + 2, thin.bottom + 2}),
                       with_alpha(kCanvas, 110));
    draw.AddRectFilled(to_vec({thin.left, thin.top}), to_vec({thin.right + 1, thin.bottom + 1}),
                       with_alpha(kPlain, 190));
  };
  const int count = static_cast<int>(std::max(canvas.width(), canvas.height()) / spacing / 2);
  for (int i = -count; i <= count; ++i) {
    const Point at{std::round(canvas.centre().x + (i * spacing)),
                   std::round(canvas.centre().y + (i * spacing))};
    if (at.x > seen.left && at.x < seen.right) line({at.x, seen.top, at.x, seen.bottom - 2});
    if (at.y > seen.top && at.y < seen.bottom) line({seen.left, at.y, seen.right - 2, at.y});
  }
}

constexpr std::array<FilterView::Shortcut, 2> kShortcuts{
    {{"Turn left", "Ctrl+Shift+T", ctrl_shift('t'), turn<-90>},
     {"Turn right", "Ctrl+T", ctrl('t'), turn<90>}}};

}  // namespace

constexpr FilterView filter_view::rotate{
    .draw_controls = draw_controls, .draw_overlay = draw_guides, .shortcuts = kShortcuts};

}  // namespace gridlens::ui
