#include "gpu/filters/common/description.hpp"
#include "gpu/filters/gaussian/gaussian.hpp"
#include "gpu/filters/gaussian/smoothing.hpp"

namespace gridlens::filters::gaussian {

const Filter& filter() {
  static const Filter kFilter{
      .name = "gaussian",
      .title = "Gaussian",
      .summary = "Blur smoothly, by a bell curve",
      .kind = Filter::Kind::kStencil,
      .defaults = Values{},
      .options = {controlled<Values, &Values::sigma>(
          {.name = "gaussian",
           .value_name = "SIGMA",
           .help = "Blur by a Gaussian whose standard deviation is 0.1 to 100 pixels",
           .examples = {"0.1", "7", "23.5", "100"}},
          {.title = "Sigma",
           .help = "The bell curve's standard deviation, in pixels.",
           .range = {kMinSigma, kMaxSigma, 1, 3}})},
      .uses_border = true,
      .pass_names = {"weights", "shrink", "first axis"},
      .benchmarks = {"--gaussian 1", "--gaussian 2", "--gaussian 4", "--gaussian 8",
                     "--gaussian 12", "--gaussian 100", "--gaussian 4 --linear",
                     "--gaussian 8 --linear", "--gaussian 2 --precision f32",
                     "--gaussian 16 --precision f32"},
      .traits =
          [](const Step& step) {
            return Traits{.accuracy = Accuracy::kNear,
                          .reach = direct_reach(step.as<Values>().sigma)};
          },
      .reference = [](const Step& step, Reference& r) { smooth(r, step.as<Values>().sigma); },
      .fusion =
          [](const Step& step, const PlanContext& context) {
            return Fusion{
                .takes_light =
                    shape_for(reach_of(step.as<Values>().sigma), context.opaque, true).has_value()};
          },
      .add_passes =
          [](const Step& step, Pass pass, Planner& planner) {
            add_smoothing(pass, step.as<Values>().sigma, 0, planner);
          },
  };
  return kFilter;
}

}  // namespace gridlens::filters::gaussian
