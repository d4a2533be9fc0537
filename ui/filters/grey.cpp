// The grey's presets and weights, and its principal axis in the Numbers tab.
#include "ui/filters/grey.hpp"

#include <fmt/ranges.h>
#include <imgui.h>
#include <cmath>

#include "gpu/core/pixels/stored.hpp"
#include "gpu/filters/grey/grey.hpp"
#include "ui/filters/filter_view.hpp"
#include "ui/widgets/colour_plot.hpp"
#include "ui/widgets/slider.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

using namespace filters::grey;

bool weight_control(State& state, std::size_t channel, float& weight) {
  constexpr std::array kTitles{"Red", "Green", "Blue"};
  constexpr std::array kFields{"Red weight", "Green weight", "Blue weight"};
  constexpr const char* kHelp =
      "How much this channel counts in the grey. The slider goes from 0 to 1; any weight from −2 "
      "to 2 can be typed.";
  return draw_slider(
      state,
      {kTitles[channel], kHelp, {0, 1, 3}, Values{}.rgb[channel], kMaxWeight, kFields[channel]},
      weight);
}

/// Shows the weights' sum, and returns whether it has normalised them.
bool sum_control(State& state, std::array<float, 3>& rgb, bool offset) {
  const float sum = rgb[0] + rgb[1] + rgb[2];
  const bool unit = std::abs(sum - 1) < 1e-5F;
  label("Sum");
  coloured(unit || offset ? ImGui::GetColorU32(ImGuiCol_Text) : kWarning, Text("{:.4f}", sum));
  explain(offset ? "The principal axis adds an offset too, which keeps the mean brightness."
                 : "White stays white only when the weights add up to 1.");

  const bool possible =
      std::ranges::all_of(rgb, [&](float w) { return std::abs(w / sum) <= kMaxWeight; });
  continue_at_right(em(5.5F));
  ImGui::BeginDisabled(unit || !possible);
  const bool pressed = ImGui::Button("Normalise", {em(5.5F), 0});
  ImGui::EndDisabled();
  mark(state, "normalise");
  explain(possible ? "Divide each weight by the sum."
                   : "The sum is so near 0 that dividing by it would take a weight past ±2.");
  if (pressed) {
    for (float& weight : rgb) weight /= sum;
  }
  return pressed;
}

bool draw_presets(State& state, Values& weights) {
  bool chosen = false;
  float padding = share_of_line(kPresets.size());
  for (const Preset& preset : kPresets) {
    padding -= ImGui::CalcTextSize(preset.title).x / kPresets.size();
  }
  for (const Preset& preset : kPresets) {
    if (&preset != kPresets.data()) ImGui::SameLine();
    if (choice_button(preset.title, weights == preset.weights,
                      std::floor(ImGui::CalcTextSize(preset.title).x + padding))) {
      weights = preset.weights;
      chosen = true;
      if (preset.weights.principal) state.view.suggest(Tab::kNumbers);
    }
    mark(state, preset.name);
    explain(preset.weights.principal
                ? Text("The weights that keep most of this picture's contrast: its principal axis.")
                : Text("Weights of {:.4g}", fmt::join(preset.weights.rgb, ", ")));
  }
  return chosen;
}

bool draw_controls(State& state, Step& step, Size /*input*/) {
  auto& weights = step.as<Values>();
  if (draw_presets(state, weights)) step.on = true;
  // The sliders show the weights that the principal axis has, and a change starts from them.
  const std::optional<Axis> axis = weights.principal ? found_axis(state) : std::nullopt;
  std::array<float, 3> rgb = weights.rgb;
  bool changed = false;
  for (std::size_t c = 0; c < 3; ++c) {
    if (axis) rgb[c] = static_cast<float>(std::round(axis->weight(c) * 1000) / 1000) + 0.F;
    changed = weight_control(state, c, rgb[c]) || changed;
  }
  changed = sum_control(state, rgb, weights.principal) || changed;
  if (changed) weights = {rgb};
  return changed;
}

Text triple(const Vector3& v, double unit, int decimals) {
  const auto part = [&](std::size_t c) { return Text("{:.{}f}", (v[c] / unit) + 0., decimals); };
  return Text("{}  {}  {}", part(0), part(1), part(2));
}

void draw_axis(State& state, const Axis& axis) {
  heading("PRINCIPAL AXIS");
  const Samples source = state.results.plan.source().samples;
  const bool floats = is_float(state.results.shown.format(source));
  const bool light = floats && (state.results.shown.linear || source == Samples::kLight);
  float white = 1;
  for (const Colour c : state.results.numbers.cloud) white = std::max({white, c[0], c[1], c[2]});
  {
    const ColourPlot plot(state, em(12), all(white / 2), 0.82F * white);
    plot.cube(white);
    // A few colours would be lost under the line, and the line under many.
    const bool few = state.results.numbers.cloud.size() < 40;
    if (few) plot.line(axis, floats ? 1 : 255);
    for (const Colour c : state.results.numbers.cloud) {
      plot.dot(c, converted<Rgba>(c, {.encodes = light}, Rounding::kNearest),
               em(few ? 0.22F : 0.08F), few);
    }
    if (!few) plot.line(axis, floats ? 1 : 255);
  }
  legend(kHighlight,
         Text("the axis, among {}", number_of(std::ssize(state.results.numbers.cloud), "colour")),
         false);
  fact("Mean", triple(axis.mean, 1, floats ? 3 : 1),
       "The mean red, green and blue of all pixels that are not wholly clear.");
  fact("Direction", triple(axis.direction, 1, 3),
       "The first eigenvector of the colours' covariance. The grey's weights are these over √3.");
  fact("Variance along it",
       axis.share > 0 ? Text("{:.1f}%", 100 * axis.share) : Text("there is none"),
       "How much of the colours' variance the grey keeps.");
}

bool draw_numbers(State& state) {
  const std::optional<Axis> axis = found_axis(state);
  if (axis) draw_axis(state, *axis);
  return axis.has_value();
}

}  // namespace

std::optional<Axis> found_axis(const State& state) {
  const Step* const step = state.results.shown.steps.last_measuring();
  if (step == nullptr || !step->values.holds<Values>() || !state.results.statistics) {
    return std::nullopt;
  }
  return std::bit_cast<Axis>(*state.results.statistics);
}

constexpr FilterView filter_view::grey{draw_controls, draw_numbers};

}  // namespace gridlens::ui
