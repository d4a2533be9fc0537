#include "gpu/filters/sharpen/sharpen.hpp"
#include "gpu/filters/gaussian/gaussian.hpp"
#include "ui/filters/filter_view.hpp"
#include "ui/widgets/slider.hpp"

namespace gridlens::ui {
namespace {

using namespace filters;

bool draw_controls(State& state, Step& step, Size /*input*/) {
  auto& [amount, sigma] = step.as<sharpen::Values>();
  const bool changed = draw_slider(state,
                                   {"Amount",
                                    "How many times the detail is added again.",
                                    {0, sharpen::kMaxAmount, 2, 2},
                                    sharpen::Values{}.amount},
                                   amount);
  return draw_slider(state,
                     {"Detail",
                      "The size of what is brought out: a Gaussian's sigma, in pixels.",
                      {gaussian::kMinSigma, gaussian::kMaxSigma, 1, 4},
                      sharpen::Values{}.sigma},
                     sigma) ||
         changed;
}

}  // namespace

constexpr FilterView filter_view::sharpen{draw_controls};

}  // namespace gridlens::ui
