// The controls for sampling, and for precision, light and BC1.
#include "gpu/core/parameters.hpp"
#include "gpu/core/support/error.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

void draw_resize(State& state) {
  Settings& settings = state.settings;
  const float line_end = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
  if (switch_control(state, "Resize", "resize", settings.resize, parameter("resize").help) &&
      settings.resize && settings.target == Settings{}.target) {
    settings.target = tiles_over(state.source, {2, 2});
  }
  Size typed = settings.resize ? settings.target : state.source;
  ImGui::SameLine(std::round(line_end - (2 * (field_width() + ImGui::GetStyle().ItemSpacing.x)) -
                             ImGui::CalcTextSize("×").x));
  bool changed = integer_field(state, "Width", typed.width, 1, kMaxSide);
  explain("The width to sample the picture at, in pixels.");
  ImGui::SameLine();
  ImGui::TextUnformatted("×");
  ImGui::SameLine();
  changed = integer_field(state, "Height", typed.height, 1, kMaxSide) || changed;
  explain("The height to sample the picture at, in pixels.");
  if (!changed) return;
  try {
    settings.target = checked_size(typed.width, typed.height);
    settings.resize = true;
  } catch (const Error& error) {
    state.notices.error(fmt::format("Resize: {}", error.what()));
  }
}

/// The slider is cubic: parts of a pixel in the middle, and the whole picture at the ends.
void draw_shift(State& state, std::size_t axis) {
  double& shift = state.settings.shift[axis];
  const double length = std::max(axis == 0 ? state.source.width : state.source.height, 1);
  auto position = static_cast<float>(0.5 + (std::cbrt(std::clamp(shift / length, -1., 1.)) / 2));
  if (slider(state, axis == 0 ? "Shift x" : "Shift y",
             axis == 0 ? "shift x slider" : "shift y slider", position,
             "In the source's pixels. The border says what comes in from outside.")) {
    const double exact = std::pow((2 * position) - 1, 3) * length;
    shift = (std::abs(exact) < 10 ? std::round(exact * 20) / 20 : std::round(exact)) + 0.;
  }
  decimal_field(state, axis == 0 ? "Shift x" : "Shift y", shift, -kMaxShift, kMaxShift);
}

void draw_exposure(State& state) {
  constexpr float kReach = 8;
  float& stops = state.settings.exposure;
  float position = std::clamp(0.5F + (stops / (2 * kReach)), 0.F, 1.F);
  if (slider(
          state, "Exposure", "exposure slider", position,
          "In stops: each doubles the light. It changes what is shown, and never what is saved.")) {
    stops = (std::round((position - 0.5F) * 2 * kReach * 4) / 4) + 0.F;
  }
  decimal_field(state, "Exposure", stops, -kMaxExposure, kMaxExposure);
}

}  // namespace

void draw_sampling_controls(State& state) {
  Settings& settings = state.settings;
  draw_resize(state);
  draw_shift(state, 0);
  draw_shift(state, 1);
  label("Sample");
  combo(state, "sample", settings.sampler, kSamplerNames, parameter("sample").help);
}

void draw_precision_controls(State& state) {
  Settings& settings = state.settings;
  const Samples samples = state.plan.source().samples;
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
        "The storage between stages: bytes, halves or floats. Left at the file's own, it "
        "follows each file.");
  }
  draw_exposure(state);
  switch_control(state, "Linear light", "linear light", settings.linear, parameter("linear").help);
  ImGui::SameLine(0, em(1.5F));
  if (switch_control(state, "BC1", "bc1", settings.bc1, parameter("bc1").help) && settings.bc1) {
    state.show(Tab::kNumbers);
  }
  if (settings.bc1 && !state.plan.source().opaque) {
    paragraph(kWarning, "BC1 drops the picture's transparency.");
  }
}

}  // namespace gridlens::ui
