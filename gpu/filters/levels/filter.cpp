#include "gpu/filters/common/description.hpp"
#include "gpu/filters/levels/levels.hpp"

namespace gridlens::filters::levels {
namespace {

void parse(Step& step, std::string_view text) {
  if (normalised(text) == "auto") {
    step.values = Values{.automatic = true};
    return;
  }
  const auto numbers = split_numbers(text);
  if (numbers.size() != 2) {
    throw UsageError(fmt::format(
        "'{}' is not auto or LOW,HIGH, such as 16,235 (with decimal commas: \"0,5;15,9\")", text));
  }
  const Values values{parse_decimal(numbers[0], 0., 255.), parse_decimal(numbers[1], 0., 255.)};
  if (static_cast<float>(values.low) >= static_cast<float>(values.high)) {
    throw UsageError(fmt::format("in '{}', the low code must be less than the high one", text));
  }
  step.values = values;
}

std::string print(const Step& step) {
  const auto& [low, high, automatic] = step.as<Values>();
  return automatic ? "auto" : fmt::format("{},{}", low, high);
}

Traits traits(const Step& step) {
  const auto& values = step.as<Values>();
  return {.idle = values == Values{},
          .tuned_only = !values.automatic,
          .measures = values.automatic,
          .accuracy = Accuracy::kNear};
}

void reference(const Step& step, Reference& r) {
  Values v = step.as<Values>();
  if (v.automatic) {
    v = {HUGE_VAL, -HUGE_VAL};
    for (const Pixel64& p : r.image.pixels) {
      if (p[3] == 0 || !std::isfinite(p[0] + p[1] + p[2] + p[3])) continue;
      v = {std::min({v.low, p[0], p[1], p[2]}), std::max({v.high, p[0], p[1], p[2]})};
    }
    if (v.high <= v.low) return;
  }
  r.change([&](int x, int y) {
    Pixel64 p = r.image(x, y);
    for (double& c : std::span(p).first(3)) c = Reference::kWhite * (c - v.low) / (v.high - v.low);
    return p;
  });
}

Fusion fusion(const Step& step, const PlanContext& /*context*/) {
  const auto& [low, high, automatic] = step.as<Values>();
  return {.curve = Curve{automatic ? Curve::Kind::kMeasuredLevels : Curve::Kind::kLevels,
                         static_cast<float>(low), static_cast<float>(high)}};
}

void add_teaching_passes(Pass pass, Planner& planner) {
  constexpr std::array kFunctions{"range_naive", "range_convergent", "range_shared",
                                  "range_shuffle"};
  constexpr int kRangeBytes = 4;
  pass.source = {"levels_naive", "gpu/filters/levels/teaching.cuh"};
  Pass range = preparation_for(pass, "range");
  range.featured = true;
  range.source.function = kFunctions.at(static_cast<std::size_t>(pass.kernel) - 1);
  const auto threads = static_cast<int>(planner.block().area());
  if (pass.kernel == kShared) range.tile_bytes = threads * kRangeBytes;
  if (pass.kernel == kShuffle) range.tile_bytes = ceil_div(threads, kWarpSize) * kRangeBytes;
  const i64 scratch = pass.kernel < kShared ? planner.teaching_launch(range).threads() : 0;
  range.sums_bytes = static_cast<std::size_t>(scratch * kRangeBytes);
  planner.add(range);

  pass.kernel = Kernel::kNaive;
  pass.measures = true;
  planner.add(pass);
}

void add_passes(const Step& step, Pass pass, Planner& planner) {
  if (pass.teaching()) {
    add_teaching_passes(pass, planner);
    return;
  }
  if (step.as<Values>().automatic) {
    Pass range = preparation_for(pass, "range");
    range.measures = true;
    range.source = {"find_range", "gpu/filters/levels/tuned.cu"};
    range.launch = measuring_launch(pass.in, 2 * sizeof(u32));
    planner.add(range);
  }
  planner.add_remap_pass(pass);
}

}  // namespace

const Filter& filter() {
  static const Filter kFilter{
      .name = "levels",
      .title = "Levels",
      .summary = "Stretch some codes from black to white",
      .defaults = Values{},
      .options = {{.name = "levels",
                   .value_name = "LOW,HIGH",
                   .help = "Make the code LOW black and HIGH white, each from 0 to 255; auto takes "
                           "the picture's least and greatest",
                   .parse = parse,
                   .print = print,
                   .examples = {"auto", "auto", "16,235", "0,100", "40.5,255", "120,140"}}},
      .wants_histogram = true,
      .ladder = {{"naive", "for auto, a tree of interleaved threads in global memory"},
                 {"convergent", "a tree of neighbours"},
                 {"shared", "that in shared memory"},
                 {"shuffle", "a tree in each warp's registers"}},
      .pass_names = {"range"},
      .benchmarks = {"--levels 10,240", "--levels auto", "--levels auto --precision f32"},
      .traits = traits,
      .reference = reference,
      .fusion = fusion,
      .add_passes = add_passes,
  };
  return kFilter;
}

}  // namespace gridlens::filters::levels
