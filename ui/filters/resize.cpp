#include <imgui.h>

#include "gpu/filters/resize/resize.hpp"
#include "ui/filters/filter_view.hpp"
#include "ui/widgets/slider.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

using namespace filters::resize;

/// Only the side that was typed is kept, unless the shape is let go, so that the next picture keeps
/// its own.
bool draw_size(State& state, Values& values, Size input) {
  const Size shown = Values{.size = values.size, .percent = values.percent}.result_size(input);
  bool keeps_shape = values.size.area() == 0;
  Size typed = shown;
  label("Size");
  const bool changed = size_fields(state, "Size", typed, 1, kMaxSide, "In pixels.");
  label("");
  const bool toggled = switch_control(state, "Keep the shape", "keep shape", keeps_shape,
                                      "Each side follows from the other.");
  if (!changed && !toggled) return false;
  values.percent = 0;
  values.size = typed;
  if (keeps_shape) (typed.height != shown.height ? values.size.width : values.size.height) = 0;
  return true;
}

bool draw_fit(State& state, std::optional<Size>& fit) {
  constexpr Size kForEmail{1600, 1600};
  bool fits = fit.has_value();
  Size box = fit.value_or(kForEmail);
  label("");
  bool changed = switch_control(state, "Fit within", "fit", fits,
                                "Shrink any picture that is larger than this, and keep its shape.");
  if (fits) {
    label("");
    changed = size_fields(state, "Fit", box, 1, kMaxSide, "In pixels.") || changed;
  }
  fit = fits ? std::optional(box) : std::nullopt;
  return changed;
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
  const Values before = values;
  bool changed = draw_size(state, values, input);
  changed = draw_fit(state, values.fit) || changed;
  if (const auto problem = changed ? step.filter->size_problem(step, input) : std::nullopt) {
    state.notices.error(*problem);
    values = before;
  }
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
