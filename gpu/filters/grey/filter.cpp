#include <fmt/format.h>
#include <fmt/ranges.h>

#include "gpu/filters/common/description.hpp"
#include "gpu/filters/grey/grey.hpp"
#include "gpu/filters/grey/principal_axis.hpp"
#include "gpu/filters/grey/reference.hpp"

namespace gridlens::filters::grey {
namespace {

Values parse_weights(std::string_view text) {
  std::string name = normalised(text);
  std::erase_if(name, [](unsigned char c) { return std::isalnum(c) == 0; });  // BT.601
  for (const Preset& preset : kPresets) {
    if (name == preset.name) return preset.weights;
  }
  const auto numbers = split_numbers(text);
  if (numbers.size() != 3) {
    throw UsageError(fmt::format(
        "'{}' is not bt601, bt709, pmpp, mean, pca or three weights, such as 0.3,0.6,0.1 "
        "(with decimal commas: \"0,3;0,6;0,1\")",
        text));
  }
  Values weights;
  for (std::size_t c = 0; c < 3; ++c) {
    weights.rgb[c] = parse_decimal(numbers[c], -kMaxWeight, kMaxWeight);
  }
  return weights;
}

std::string print(const Step& step) {
  const auto* const preset = std::ranges::find(kPresets, step.as<Values>(), &Preset::weights);
  return preset != kPresets.end() ? preset->name
                                  : fmt::format("{}", fmt::join(step.as<Values>().rgb, ","));
}

Traits traits(const Step& step) {
  if (!step.as<Values>().principal) return {};
  return {.tuned_only = true, .measures = true, .accuracy = Accuracy::kNear};
}

Fusion fusion(const Step& step, const PlanContext& /*context*/) {
  const auto& [rgb, mean, principal] = step.as<Values>();
  if (principal) return {.takes_mask = true};
  return {.point = mean ? PointOp{~0U, true, 1, 1, 1, 1.F / 3}
                        : PointOp{~0U, true, rgb[0], rgb[1], rgb[2], 1},
          .takes_mask = true};
}

void add_axis_passes(Pass pass, Planner& planner) {
  constexpr const char* kTuned = "gpu/filters/grey/tuned.cu";
  const bool floats = is_float(pass.in_format);
  const int across = kFloatBlock.width * (floats ? 1 : kQuad);
  const int down = kFloatBlock.height;

  Pass moments = preparation_for(pass, "moments");
  moments.measures = true;
  moments.source = {floats ? "float_moments" : "byte_moments", kTuned};
  moments.launch = covering(pass.in, {across, down * kMomentRows}, kFloatBlock,
                            down * static_cast<int>(sizeof(Moments)));
  planner.add(moments);

  pass.source = {floats ? "floats_on_axis" : "grey_on_axis", kTuned};
  pass.launch = covering(pass.in, {across, down * kFloatRows}, kFloatBlock);
  planner.add(pass);
}

void add_passes(const Step& step, Pass pass, Planner& planner) {
  if (pass.teaching()) {
    pass.source = {"grey_naive", "gpu/filters/grey/teaching.cuh"};
    planner.add(pass);
  } else if (step.as<Values>().principal) {
    add_axis_passes(pass, planner);
  } else {
    planner.add_point_pass(pass);
  }
}

}  // namespace

const Filter& filter() {
  static const Filter kFilter{
      .name = "grey",
      .title = "Grey",
      .summary = "Turn black and white",
      .defaults = kPresets[0].weights,
      .options =
          {{.name = "grey",
            .aliases = {"gray", "greyscale", "grayscale"},
            .value_name = "WEIGHTS",
            .bare_value = "bt601",
            .help = "Turn grey by bt601 (the default), bt709, pmpp, mean, pca (the picture's own "
                    "principal axis), or three weights from -2 to 2",
            .parse = [](Step& step, std::string_view text) { step.values = parse_weights(text); },
            .print = print,
            .examples = {"bt601", "bt709", "pmpp", "mean", "pca", "0.5,0.25,0.125",
                         "0.9,0.7,0.1"}}},
      .key = "Y",
      .shown_at_start = true,
      .studied_by_default = true,
      .ladder = {kNaiveRung},
      .pass_names = {"moments"},
      .benchmarks = {"--grey bt601", "--grey pca", "--grey bt601 --precision f32",
                     "--grey pca --precision f32"},
      .traits = traits,
      .reference = reference,
      .fusion = fusion,
      .add_passes = add_passes,
  };
  return kFilter;
}

}  // namespace gridlens::filters::grey
