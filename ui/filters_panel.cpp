// The filters' controls. Changing a value of a stage that is off turns it on.
#include <algorithm>
#include <cmath>
#include <utility>

#include "gpu/core/parameters.hpp"
#include "ui/panels.hpp"
#include "ui/widgets.hpp"

namespace gridlens::ui {
namespace {

void stage_switch(State& state, const char* title, const char* name, bool& on, const char* help) {
  ImGui::Checkbox(title, &on);
  mark(state, name);
  explain(help);
}

/// A slider from 0 to 1, with room after it for a field. Returns whether it was moved.
bool slider(State& state, const char* title, const char* name, float& position, const char* help) {
  label(title, field_width() + ImGui::GetStyle().ItemSpacing.x);
  ImGui::PushID(name);
  const bool moved = ImGui::SliderFloat(
      "##slider", &position, 0, 1, "", ImGuiSliderFlags_NoInput | ImGuiSliderFlags_NoRoundToFormat);
  ImGui::PopID();
  mark(state, name);
  explain(help);
  ImGui::SameLine();
  return moved;
}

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

bool weight_control(State& state, std::size_t channel) {
  constexpr std::array kTitles{"Red", "Green", "Blue"};
  constexpr std::array kSliders{"red slider", "green slider", "blue slider"};
  constexpr std::array kFields{"Red weight", "Green weight", "Blue weight"};
  float& weight = state.settings.weights.rgb[channel];
  float position = std::clamp(weight, 0.F, 1.F);
  const bool moved = slider(state, kTitles[channel], kSliders[channel], position,
                            "How much this channel counts in the grey. The slider goes from 0 to "
                            "1; any weight from −2 to 2 can be typed.");
  if (moved) weight = std::round(position * 1000) / 1000;
  return decimal_field(state, kFields[channel], weight, -kMaxWeight, kMaxWeight) || moved;
}

/// Shows the weights' sum, and returns whether it has normalised them.
bool sum_control(State& state) {
  auto& rgb = state.settings.weights.rgb;
  const float sum = rgb[0] + rgb[1] + rgb[2];
  const bool unit = std::abs(sum - 1) < 1e-5F;
  label("Sum");
  coloured(unit ? ImGui::GetColorU32(ImGuiCol_Text) : kWarning, Text("{:.4f}", sum));
  explain("White stays white only when the weights add up to 1.");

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

void draw_grey(State& state) {
  Settings& settings = state.settings;
  stage_switch(state, "Grey", "grey", settings.grey,
               "Set all three colours to a weighted sum of them.");
  const float width = share_of_line(kGreyPresets.size());
  for (const GreyPreset& preset : kGreyPresets) {
    if (&preset != kGreyPresets.data()) ImGui::SameLine();
    if (choice_button(preset.title, settings.weights == preset.weights, width)) {
      settings.weights = preset.weights;
      settings.grey = true;
    }
    mark(state, preset.name);
    explain(Text("Weights of {:.4g}", fmt::join(preset.weights.rgb, ", ")));
  }
  bool changed = false;
  for (std::size_t channel = 0; channel < 3; ++channel) {
    changed = weight_control(state, channel) || changed;
  }
  if (sum_control(state) || changed) {
    settings.weights.mean = false;
    settings.grey = true;
  }
}

void draw_blur(State& state) {
  constexpr SizeControl kRadius{"Radius", "radius slider",
                                "Radius", "In pixels. The window is 2 × radius + 1 pixels a side.",
                                0,        kMaxRadius};
  Settings& settings = state.settings;
  stage_switch(state, "Blur", "blur", settings.blur, parameter("blur").help);
  if (size_control(state, kRadius, settings.radius)) settings.blur = true;
  label("Border");
  combo(state, "border", settings.border, kBorderNames, parameter("border").help);
}

void draw_more(State& state) {
  constexpr SizeControl kCell{"Cell", "cell slider", "Cell", "The side of a cell, in pixels.",
                              1,      kMaxPool};
  Settings& settings = state.settings;
  if (std::exchange(state.unfold, false)) {
    ImGui::SetNextItemOpen(settings.pool || settings.drops_channels() ||
                           settings.rounding != Rounding::kNearest);
  }
  const bool open = ImGui::CollapsingHeader("Channels, pool, rounding");
  mark(state, "more");
  if (!open) return;

  label("Channels");
  constexpr std::array kLetters{"R", "G", "B"};
  for (std::size_t channel = 0; channel < 3; ++channel) {
    if (channel > 0) ImGui::SameLine(0, em(0.8F));
    stage_switch(state, kLetters[channel], kLetters[channel], settings.channels[channel],
                 "A channel that is not ticked becomes zero, before any other filter.");
  }
  stage_switch(state, "Pool", "pool", settings.pool, parameter("pool").help);
  if (size_control(state, kCell, settings.cell)) settings.pool = true;
  label("Rounding");
  combo(state, "rounding", settings.rounding, kRoundingNames, parameter("round").help);
}

}  // namespace

void draw_filters(State& state) {
  heading("FILTERS");
  draw_grey(state);
  ImGui::Spacing();
  draw_blur(state);
  ImGui::Spacing();
  stage_switch(state, "Transpose", "transpose", state.settings.transpose,
               parameter("transpose").help);
  draw_more(state);
}

}  // namespace gridlens::ui
