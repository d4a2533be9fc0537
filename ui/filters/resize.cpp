#include <imgui.h>

#include "gpu/filters/resize/resize.hpp"
#include "ui/filters/filter_view.hpp"
#include "ui/widgets/slider.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

using namespace filters::resize;

bool draw_size(State& state, std::optional<Size>& size, Size input) {
  Size typed = size.value_or(input);
  label("Size");
  bool changed = integer_field(state, "Width", typed.width, 1, kMaxSide);
  explain("The width to sample the picture at, in pixels.");
  ImGui::SameLine();
  ImGui::TextUnformatted("×");
  ImGui::SameLine();
  changed = integer_field(state, "Height", typed.height, 1, kMaxSide) || changed;
  explain("The height to sample the picture at, in pixels.");
  if (!changed) return false;
  try {
    size = checked_size(typed.width, typed.height);
  } catch (const Error& error) {
    state.notices.error(fmt::format("Resize: {}", error.what()));
  }
  return size == typed;
}

/// The slider is cubic: parts of a pixel in the middle, and the whole picture at the ends.
bool draw_shift(State& state, std::size_t axis, double& shift, Size input) {
  const double length = std::max(axis == 0 ? input.width : input.height, 1);
  return draw_slider(state,
                     {axis == 0 ? "Shift x" : "Shift y",
                      "In the input's pixels. The border says what comes in from outside.",
                      {-length, length, 1, 3},
                      0,
                      kMaxShift},
                     shift);
}

bool draw_controls(State& state, Step& step, Size input) {
  auto& values = step.as<Values>();
  bool changed = draw_size(state, values.size, input);
  for (std::size_t axis = 0; axis < 2; ++axis) {
    changed = draw_shift(state, axis, values.shift[axis], input) || changed;
  }
  return draw_control(state, step.filter->options.back(), step) || changed;
}

void explain_errors(const State& state) {
  const auto by_hardware = [](const Step& step) {
    return step.values.holds<Values>() && step.as<Values>().sampler == Sampler::kHardware;
  };
  if (state.results.shown.steps.find_if(by_hardware) != nullptr) {
    const bool real = state.results.device.gpu &&
                      std::ranges::any_of(state.results.plan.passes(), &Pass::textured);
    paragraph(real ? kQuiet : kWarning,
              real ? "These are the texture unit's own weights."
                   : "No texture unit is in use: its 8-bit weights are modelled.");
  }
}

}  // namespace

constexpr FilterView filter_view::resize{.draw_controls = draw_controls,
                                         .explain_errors = explain_errors};

}  // namespace gridlens::ui
