// Levels on their input's histogram, and the offer of them for a picture that looks flat.
#include "gpu/filters/levels/levels.hpp"
#include "ui/filters/filter_view.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

using filters::levels::Values;

/// A step's two ends. Automatic ones are known once their result is on the screen.
Values as_numbers(const State& state, const Values& values) {
  const Step* const step = state.results.shown.steps.last_measuring();
  if (!values.automatic || step == nullptr || !step->values.holds<Values>() ||
      !state.results.statistics) {
    return {values.low, values.high};
  }
  const Statistics& found = *state.results.statistics;
  return found[0] < found[1] ? Values{found[0], found[1]} : Values{};
}

/// Only the first of these steps has its input counted.
bool has_histogram(State& state) {
  return state.results.input_histogram &&
         std::ranges::none_of(state.frame.landmarks, [](const Landmark& drawn) {
           return drawn.name.data() == std::string_view("levels histogram");
         });
}

/// A drag takes the nearer of the two ends along.
bool draw_ends(State& state, Values& ends) {
  const bool counted = has_histogram(state);
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 size{std::max(ImGui::GetContentRegionAvail().x, em(2)),
                    std::round(em(counted ? 4.2F : 1.2F))};
  ImGui::InvisibleButton("ends", size);
  mark(state, "levels histogram");
  explain("How many of the input's pixels have each code. Drag the black end, or the white one.");
  const Rect plot{corner.x + em(0.4F), corner.y, corner.x + size.x - em(0.4F),
                  corner.y + size.y - em(0.7F)};
  const double pointed = std::round((ImGui::GetIO().MousePos.x - plot.left) / plot.width() * 255);
  if (ImGui::IsItemActivated()) state.frame.grip.x = pointed < (ends.low + ends.high) / 2 ? -1 : 1;
  const bool dragging = ImGui::IsItemActive();
  if (dragging && state.frame.grip.x < 0) {
    ends.low = std::clamp(pointed, 0., std::max(std::ceil(ends.high) - 1, 0.)) + 0.;
  }
  if (dragging && state.frame.grip.x > 0) {
    ends.high = std::clamp(pointed, std::min(std::floor(ends.low) + 1, 255.), 255.);
  }

  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled(to_vec({plot.left, plot.top}), to_vec({plot.right, plot.bottom}), kCanvas);
  if (counted) draw_counts(state.results.input_histogram.value_or(Histogram{}), plot);
  for (const auto& [code, colour] :
       {std::pair(ends.low, IM_COL32_BLACK), {ends.high, IM_COL32_WHITE}}) {
    const double x = std::round(std::lerp(plot.left, plot.right, std::clamp(code / 255, 0., 1.)));
    draw.AddRectFilled(to_vec({x, plot.top}), to_vec({x + 1, plot.bottom}), kQuiet);
    const std::array marker{to_vec({x, plot.bottom}),
                            to_vec({x + em(0.4F), plot.bottom + em(0.65F)}),
                            to_vec({x - em(0.4F), plot.bottom + em(0.65F)})};
    draw.AddTriangleFilled(marker[0], marker[1], marker[2], colour);
    draw.AddTriangle(marker[0], marker[1], marker[2], kPlain);
  }
  return dragging;
}

bool draw_controls(State& state, Step& step, Size /*input*/) {
  auto& values = step.as<Values>();
  Values ends = as_numbers(state, values);
  bool changed = draw_ends(state, ends);
  changed = decimal_field(state, "Black", ends.low, 0., 255.) || changed;
  explain("The code that becomes black.");
  ImGui::SameLine();
  const bool toggled = choice_button(
      "Auto", values.automatic,
      ImGui::GetContentRegionAvail().x - field_width() - ImGui::GetStyle().ItemSpacing.x);
  mark(state, "auto levels");
  explain("Take each picture's own least and greatest value.");
  ImGui::SameLine();
  changed = decimal_field(state, "White", ends.high, 0., 255.) || changed;
  explain("The code that becomes white.");
  ends = {std::clamp(ends.low, 0., 255.), std::clamp(ends.high, 0., 255.)};
  if (toggled) {
    values = {.automatic = !values.automatic};
  } else if (changed && static_cast<float>(ends.low) < static_cast<float>(ends.high)) {
    values = ends;
  } else if (changed) {
    state.notices.error("Levels: the black code must be less than the white one");
  }
  return changed || toggled;
}

void draw_offer(State& state) {
  const Settings& settings = state.document.settings;
  if (!state.results.sliver || state.view.look.controls || settings.own ||
      settings.steps.get(filter_of<Values>()).on) {
    return;
  }
  const auto [least, greatest] = *state.results.sliver;
  paragraph(kWarning, Text("This picture uses only about the codes {:.3g} to {:.3g}, of 255.",
                           least, greatest));
  if (button(state, "Stretch its levels", share_of_line(1),
             "From black to white. It adds a step, which can be undone.")) {
    Steps steps = settings.steps;
    steps.set(Values{.automatic = true});
    state.take_steps(steps);
  }
  ImGui::Separator();
}

}  // namespace

constexpr FilterView filter_view::levels{.draw_controls = draw_controls, .draw_offer = draw_offer};

}  // namespace gridlens::ui
