// The controls that hold for all steps: precision, exposure, light and rounding.
#include <imgui.h>
#include <cmath>

#include "gpu/core/parameters.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

void draw_exposure(State& state) {
  constexpr float kReach = 8;
  float& stops = state.document.settings.exposure;
  float position = std::clamp(0.5F + (stops / (2 * kReach)), 0.F, 1.F);
  if (slider(
          state, "Exposure", "exposure slider", position,
          "In stops: each doubles the light. It changes what is shown, and never what is saved.")) {
    stops = (std::round((position - 0.5F) * 2 * kReach * 4) / 4) + 0.F;
  }
  decimal_field(state, "Exposure", stops, -kMaxExposure, kMaxExposure);
}

}  // namespace

void draw_precision_controls(State& state) {
  Settings& settings = state.document.settings;
  const Samples samples = state.results.plan.source().samples;
  // It opens by itself when something in it comes into use.
  const bool in_use = settings.precision != Precision::kAuto || settings.linear ||
                      settings.exposure != 0 || settings.rounding != Rounding::kNearest ||
                      samples != Samples::kBytes;
  const Unfold unfold = std::exchange(state.frame.unfold, Unfold::kNothing);
  if (unfold != Unfold::kNothing && (in_use || unfold == Unfold::kOnlyUsed))
    ImGui::SetNextItemOpen(in_use);
  const bool open = ImGui::CollapsingHeader("Precision, exposure, rounding");
  mark(state, "precision");
  if (!open) return;

  const Format format = settings.format(samples);
  constexpr std::array kFormats{std::pair{Precision::kU8, Format::kRgba},
                                std::pair{Precision::kF16, Format::kHalf},
                                std::pair{Precision::kF32, Format::kFloat}};
  label("Precision");
  const float width = share_of_line(kFormats.size());
  for (const auto& [precision, stored] : kFormats) {
    const char* const name = name_of(precision, kPrecisionNames);
    if (precision != Precision::kU8) ImGui::SameLine();
    if (choice_button(name, format == stored, width)) {
      settings.precision = stored == Settings{}.format(samples) ? Precision::kAuto : precision;
      settings.linear = settings.linear && is_float(stored);
    }
    mark(state, name);
    explain(
        "The storage between steps: bytes, halves or floats. Left at the file's own, it "
        "follows each file.");
  }
  draw_exposure(state);
  switch_control(state, "Linear light", "linear light", settings.linear,
                 parameter("linear").help.c_str());
  label("Rounding");
  combo(state, "rounding", settings.rounding, kRoundingNames, parameter("round").help.c_str());
}

}  // namespace gridlens::ui
