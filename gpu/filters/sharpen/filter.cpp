#include "gpu/filters/common/description.hpp"
#include "gpu/filters/gaussian/gaussian.hpp"
#include "gpu/filters/gaussian/smoothing.hpp"
#include "gpu/filters/sharpen/sharpen.hpp"

namespace gridlens::filters::sharpen {
namespace {

void parse(Step& step, std::string_view text) {
  const auto numbers = split_numbers(text);
  if (numbers.size() > 2) {
    throw UsageError(fmt::format(
        "'{}' is not AMOUNT or AMOUNT,SIGMA, such as 1.5,2 (with decimal commas: \"1,5;2\")",
        text));
  }
  if (normalised(text).starts_with("0,") && text.find(';') == std::string_view::npos) {
    throw UsageError(fmt::format(
        "'{0}' is an amount of 0 and a sigma; with a decimal comma, the amount is \"{0};\"", text));
  }
  step.values = Values{parse_decimal(numbers[0], 0., kMaxAmount),
                       numbers.size() == 2 && !numbers[1].empty()
                           ? parse_decimal(numbers[1], gaussian::kMinSigma, gaussian::kMaxSigma)
                           : Values{}.sigma};
}

std::string print(const Step& step) {
  const auto& [amount, sigma] = step.as<Values>();
  if (amount == 0) return {};
  return sigma == Values{}.sigma ? fmt::format("{}", amount) : fmt::format("{},{}", amount, sigma);
}

void reference(const Step& step, Reference& r) {
  const auto& values = step.as<Values>();
  const Image64 given = r.image;
  gaussian::smooth(r, values.sigma);
  r.change([&](int x, int y) {
    Pixel64 p = given(x, y);
    for (std::size_t c = 0; c < 3; ++c) p[c] += values.amount * (p[c] - r.image(x, y)[c]);
    return p;
  });
}

void add_passes(const Step& step, Pass pass, Planner& planner) {
  gaussian::add_smoothing(pass, step.as<Values>().sigma,
                          static_cast<float>(step.as<Values>().amount), planner);
}

}  // namespace

const Filter& filter() {
  static const Filter kFilter{
      .name = "sharpen",
      .title = "Sharpen",
      .summary = "Bring out detail, by an unsharp mask",
      .kind = Filter::Kind::kStencil,
      .defaults = Values{},
      .options = {{.name = "sharpen",
                   .value_name = "AMOUNT[,SIGMA]",
                   .help =
                       "Add 0 to 5 times what a Gaussian takes away; its sigma is 1 unless given",
                   .parse = parse,
                   .print = print,
                   .examples = {"1", "5", "0.5,0.4", "2,2", "5,3.9", "1.5,12"}}},
      .uses_border = true,
      .keeps_alpha = true,
      .benchmarks = {"--sharpen 1", "--sharpen 1,16", "--sharpen 1 --precision f32"},
      .traits =
          [](const Step& step) {
            return Traits{.idle = static_cast<float>(step.as<Values>().amount) == 0,
                          .accuracy = Accuracy::kNear,
                          .reach = gaussian::direct_reach(step.as<Values>().sigma)};
          },
      .reference = reference,
      .add_passes = add_passes,
  };
  return kFilter;
}

}  // namespace gridlens::filters::sharpen
