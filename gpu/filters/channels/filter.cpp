#include <fmt/format.h>

#include "gpu/filters/channels/channels.hpp"
#include "gpu/filters/common/description.hpp"

namespace gridlens::filters::channels {
namespace {

constexpr std::string_view kLetters = "rgb";

void parse(Step& step, std::string_view text) {
  const std::string letters = normalised(text);
  if (letters != "none" &&
      (letters.empty() || letters.find_first_not_of("rgb, ") != std::string::npos)) {
    throw UsageError(
        fmt::format("'{}' does not name channels: use the letters r, g and b, or none", text));
  }
  for (std::size_t c = 0; c < 3; ++c) {
    step.as<Values>().kept[c] = letters.find(kLetters[c]) != std::string::npos;
  }
}

std::string print(const Step& step) {
  std::string letters;
  for (std::size_t c = 0; c < 3; ++c) {
    if (step.as<Values>().kept[c]) letters += kLetters[c];
  }
  if (letters == kLetters) return {};
  return letters.empty() ? "none" : letters;
}

void reference(const Step& step, Reference& r) {
  r.change([&, kept = step.as<Values>().kept](int x, int y) {
    const auto [red, green, blue, alpha] = r.image(x, y);
    return Pixel64{kept[0] ? red : 0, kept[1] ? green : 0, kept[2] ? blue : 0, alpha};
  });
}

Fusion fusion(const Step& step, const PlanContext& /*context*/) {
  PointOp op;
  for (u32 c = 0; c < 3; ++c) {
    if (!step.as<Values>().kept[c]) op.mask &= ~(0xFFU << (8 * c));
  }
  return {.point = op};
}

void add_passes(const Step& /*step*/, Pass pass, Planner& planner) {
  pass.source = {"channels_naive", "gpu/filters/channels/teaching.cuh"};
  pass.teaching() ? planner.add(pass) : planner.add_point_pass(pass);
}

}  // namespace

const Filter& filter() {
  static const Filter kFilter{
      .name = "channels",
      .title = "Channels",
      .summary = "Keep only some of red, green and blue",
      .defaults = Values{},
      .options = {{.name = "channels",
                   .value_name = "LETTERS",
                   .help = "Keep these colour channels and zero the others, as in gb",
                   .parse = parse,
                   .print = print,
                   .examples = {"r", "g", "b", "rg", "gb", "rb", "none"}}},
      .ladder = {kNaiveRung},
      .benchmarks = {"--channels gb"},
      .traits =
          [](const Step& step) {
            return Traits{.idle = step.as<Values>() == Values{}, .rounds = false};
          },
      .reference = reference,
      .fusion = fusion,
      .add_passes = add_passes,
  };
  return kFilter;
}

}  // namespace gridlens::filters::channels
