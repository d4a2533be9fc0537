// The filters' controls. Changing a value of a stage that is off turns it on.
#include <algorithm>
#include <cmath>
#include <utility>

#include "gpu/core/parameters.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

struct SizeControl {
  const char* title;
  const char* slider;
  const char* field;
  const char* help;
  int least, most;
};

/// The slider is quadratic, because small sizes are the ones that people tell apart.
bool size_control(State& state, const SizeControl& control, int& value) {
  const auto range = static_cast<float>(control.most - control.least);
  float position = std::sqrt(static_cast<float>(value - control.least) / range);
  const bool moved = slider(state, control.title, control.slider, position, control.help);
  if (moved) value = control.least + static_cast<int>(std::lround(position * position * range));
  return integer_field(state, control.field, value, control.least, control.most) || moved;
}

bool weight_control(State& state, std::size_t channel, float& weight) {
  constexpr std::array kTitles{"Red", "Green", "Blue"};
  constexpr std::array kSliders{"red slider", "green slider", "blue slider"};
  constexpr std::array kFields{"Red weight", "Green weight", "Blue weight"};

  float position = std::clamp(weight, 0.F, 1.F);
  const bool moved = slider(state, kTitles[channel], kSliders[channel], position,
                            "How much this channel counts in the grey. The slider goes from 0 to "
                            "1; any weight from −2 to 2 can be typed.");
  if (moved) weight = std::round(position * 1000) / 1000;
  return decimal_field(state, kFields[channel], weight, -kMaxWeight, kMaxWeight) || moved;
}

/// Shows the weights' sum, and returns whether it has normalised them.
bool sum_control(State& state, std::array<float, 3>& rgb) {
  const float sum = rgb[0] + rgb[1] + rgb[2];
  const bool unit = std::abs(sum - 1) < 1e-5F;
  const bool offset = state.settings.weights.principal;
  label("Sum");
  coloured(unit || offset ? ImGui::GetColorU32(ImGuiCol_Text) : kWarning, Text("{:.4f}", sum));
  explain(offset ? "The principal axis adds an offset too, which keeps the mean brightness."
                 : "White stays white only when the weights add up to 1.");

  const bool possible =
      std::ranges::all_of(rgb, [&](float w) { return std::abs(w / sum) <= kMaxWeight; });
  ImGui::SameLine();
  ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - em(5.5F));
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

void draw_presets(State& state) {
  Settings& settings = state.settings;
  float padding = share_of_line(kGreyPresets.size());
  for (const GreyPreset& preset : kGreyPresets) {
    padding -= ImGui::CalcTextSize(preset.title).x / kGreyPresets.size();
  }
  for (const GreyPreset& preset : kGreyPresets) {
    if (&preset != kGreyPresets.data()) ImGui::SameLine();
    if (choice_button(preset.title, settings.weights == preset.weights,
                      std::floor(ImGui::CalcTextSize(preset.title).x + padding))) {
      settings.weights = preset.weights;
      settings.grey = true;
      if (preset.weights.principal) state.show(Tab::kNumbers);
    }
    mark(state, preset.name);
    explain(preset.weights.principal
                ? Text("The weights that keep most of this picture's contrast: its principal axis.")
                : Text("Weights of {:.4g}", fmt::join(preset.weights.rgb, ", ")));
  }
}

void draw_grey(State& state) {
  Settings& settings = state.settings;
  switch_control(state, "Grey", "grey", settings.grey,
                 "Set all three colours to a weighted sum of them.");
  draw_presets(state);
  // The sliders show the weights that the principal axis has, and a change starts from them.
  std::array<float, 3> rgb = settings.weights.rgb;
  bool changed = false;
  for (std::size_t c = 0; c < 3; ++c) {
    if (settings.weights.principal && state.axis) {
      rgb[c] = static_cast<float>(std::round(state.axis->weight(c) * 1000) / 1000) + 0.F;
    }
    changed = weight_control(state, c, rgb[c]) || changed;
  }
  if (sum_control(state, rgb) || changed) {
    settings.weights = {rgb};
    settings.grey = true;
  }
}

void draw_blur(State& state) {
  constexpr SizeControl kRadius{"Radius", "radius slider",
                                "Radius", "In pixels. The window is 2 × radius + 1 pixels a side.",
                                0,        kMaxRadius};
  Settings& settings = state.settings;
  switch_control(state, "Blur", "blur", settings.blur, parameter("blur").help);
  if (size_control(state, kRadius, settings.radius)) settings.blur = true;
  label("Border");
  combo(state, "border", settings.border, kBorderNames, parameter("border").help);
}

void draw_more(State& state) {
  constexpr SizeControl kCell{"Cell", "cell slider", "Cell", "The side of a cell, in pixels.",
                              1,      kMaxPool};
  Settings& settings = state.settings;
  label("Channels");
  constexpr std::array kLetters{"R", "G", "B"};
  for (std::size_t channel = 0; channel < 3; ++channel) {
    if (channel > 0) ImGui::SameLine(0, em(0.8F));
    switch_control(state, kLetters[channel], kLetters[channel], settings.channels[channel],
                   "A channel that is not ticked becomes zero, before any other filter.");
  }
  switch_control(state, "Pool", "pool", settings.pool, parameter("pool").help);
  if (size_control(state, kCell, settings.cell)) settings.pool = true;
  label("Rounding");
  combo(state, "rounding", settings.rounding, kRoundingNames, parameter("round").help);
}

/// Whether it is open. It opens by itself when something in it comes into use.
bool fold(State& state, const char* title, const char* name, bool in_use) {
  if (state.unfold != Unfold::kNothing && (in_use || state.unfold == Unfold::kOnlyUsed)) {
    ImGui::SetNextItemOpen(in_use);
  }
  const bool open = ImGui::CollapsingHeader(title);
  mark(state, name);
  return open;
}

}  // namespace

void draw_filters(State& state) {
  heading("FILTERS");
  draw_grey(state);
  ImGui::Spacing();
  draw_blur(state);
  ImGui::Spacing();
  switch_control(state, "Transpose", "transpose", state.settings.transpose,
                 parameter("transpose").help);
  const Settings& s = state.settings;
  if (fold(state, "Channels, pool, rounding", "more",
           s.pool || s.drops_channels() || s.rounding != Rounding::kNearest)) {
    draw_more(state);
  }
  if (fold(state, "Resize, shift", "sampling", s.samples())) draw_sampling_controls(state);
  const bool precise = s.precision != Precision::kAuto || s.linear || s.bc1 || s.exposure != 0 ||
                       state.plan.source().samples != Samples::kBytes;
  if (fold(state, "Precision, exposure, BC1", "precision", precise)) draw_precision_controls(state);
  state.unfold = Unfold::kNothing;
}

}  // namespace gridlens::ui
