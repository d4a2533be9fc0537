// The controls that hold for all steps: precision, light and rounding.
#include <imgui.h>

#include "gpu/core/parameters.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

void draw_precision(State& state, Samples samples) {
  Settings& settings = state.document.settings;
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
        "The storage between steps: bytes, halves or floats. Left at the file's own, it follows "
        "each file.");
  }
}

/// Returns whether it is open. It opens by itself when something under it comes into use.
bool draw_header(State& state, Samples samples) {
  const Settings& settings = state.document.settings;
  const bool in_use = settings.precision != Precision::kAuto || settings.linear ||
                      settings.rounding != Rounding::kNearest || samples != Samples::kBytes;
  const Unfold unfold = std::exchange(state.frame.unfold, Unfold::kNothing);
  if (unfold != Unfold::kNothing && (in_use || unfold == Unfold::kOnlyUsed)) {
    ImGui::SetNextItemOpen(in_use);
  }
  const bool open = ImGui::CollapsingHeader("Precision and rounding");
  mark(state, "precision");
  return open;
}

}  // namespace

void draw_precision_controls(State& state) {
  Settings& settings = state.document.settings;
  const Samples samples = state.results.plan.source().samples;
  const bool all = !state.view.look.controls;
  if (all && !draw_header(state, samples)) return;
  if (state.view.offers("precision")) draw_precision(state, samples);
  if (state.view.offers("linear")) {
    switch_control(state, "Linear light", "linear light", settings.linear,
                   parameter("linear").help.c_str());
  }
  if (state.view.offers("round")) {
    label("Rounding");
    combo(state, "rounding", settings.rounding, kRoundingNames, parameter("round").help.c_str());
  }
}

}  // namespace gridlens::ui
