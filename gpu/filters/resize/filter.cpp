#include <fmt/format.h>
#include <fmt/ranges.h>

#include "gpu/filters/common/description.hpp"
#include "gpu/filters/resize/resize.hpp"
#include "gpu/filters/resize/taps.hpp"

namespace gridlens::filters::resize {
namespace {

void parse_shift(Step& step, std::string_view text) {
  const auto numbers = split_numbers(text);
  if (numbers.size() != 2) {
    throw UsageError(
        fmt::format("'{}' is not DX,DY, such as 10,-2.5 (with decimal commas: \"10;-2,5\")", text));
  }
  step.as<Values>().shift = {parse_decimal(numbers[0], -kMaxShift, kMaxShift),
                             parse_decimal(numbers[1], -kMaxShift, kMaxShift)};
}

std::vector<Option> options() {
  Option sample = controlled<Values, &Values::sampler>(
      {.name = "sample",
       .value_name = "FILTER",
       .help = "How resize and shift read between pixels: nearest, linear, or hardware (a CUDA "
               "texture, whose weights have 8 bits)"},
      {.title = "Sample", .choices = kSamplerNames});
  sample.print = [print = sample.print](const Step& step) {
    return step.as<Values>().sampler == Values{}.sampler ? "" : print(step);
  };
  return {
      {.name = "resize",
       .value_name = "WxH",
       .help = "Sample the picture at this size",
       .separator = "x",
       .parse = [](Step& step,
                   std::string_view text) { step.as<Values>().size = parse_picture_size(text); },
       .print =
           [](const Step& step) {
             const std::optional<Size>& size = step.as<Values>().size;
             return size ? fmt::format("{}x{}", size->width, size->height) : "";
           },
       .examples = {"1x1", "17x9", "40x70", "90x33"}},
      {.name = "shift",
       .value_name = "DX,DY",
       .help = "Move the picture right and down by so many of its pixels, or parts of one",
       .parse = parse_shift,
       .print =
           [](const Step& step) {
             const auto& shift = step.as<Values>().shift;
             return shift == Values{}.shift ? "" : fmt::format("{}", fmt::join(shift, ","));
           },
       .examples = {"3,-2", "0.25,0.625", "-41.75,130.125"}},
      sample};
}

Traits traits(const Step& step) {
  const auto& values = step.as<Values>();
  return {.idle = !values.size && values.shift == Values{}.shift, .accuracy = Accuracy::kNear};
}

Geometry geometry(const Step& step, Size input) {
  const Size size = step.as<Values>().size.value_or(input);
  return {size,
          {.shift = step.as<Values>().shift,
           .shrink = {1. * input.width / size.width, 1. * input.height / size.height}}};
}

/// A sample needs a pixel everywhere.
Border addressing(Border border) {
  return border == Border::kShrink || border == Border::kKeep ? Border::kClamp : border;
}

/// With exact weights, also where the step has the hardware's.
void reference(const Step& step, Reference& r) {
  const auto& values = step.as<Values>();
  const Size from = r.image.size;
  const Size to = values.size.value_or(from);
  const auto read_at = [&](int x, int y) {
    x = folded(x, from.width, addressing(r.border));
    y = folded(y, from.height, addressing(r.border));
    return Region{{}, from}.contains(x, y) ? r.image(x, y) : r.outside();
  };
  const auto below = [](double u) { return static_cast<int>(std::floor(u)); };
  r.remake(to, [&](int x, int y) {
    const double u = ((x + 0.5) * from.width / to.width) - values.shift[0];
    const double v = ((y + 0.5) * from.height / to.height) - values.shift[1];
    if (values.sampler == Sampler::kNearest) return read_at(below(u), below(v));
    const Index corner{below(u - 0.5), below(v - 0.5)};
    const double a = u - 0.5 - corner.x;
    const double b = v - 0.5 - corner.y;
    Pixel64 sum{};
    for (const auto& [dx, dy] : {Index{0, 0}, Index{1, 0}, Index{0, 1}, Index{1, 1}}) {
      const double weight = (dx == 0 ? 1 - a : a) * (dy == 0 ? 1 - b : b);
      if (weight > 0) {
        add_to(sum, premultiplied(read_at(corner.x + dx, corner.y + dy)), weight);
      }
    }
    return mean_of(sum, 1);
  });
}

void add_passes(const Step& step, Pass pass, Planner& planner) {
  constexpr int kMostTextureRows = 65000;
  pass.rename("sample");
  pass.arguments = step.values;
  pass.border = addressing(pass.border);
  pass.gathers = true;
  // The texture unit cannot weight colour by alpha.
  pass.textured = step.as<Values>().sampler == Sampler::kHardware && pass.opaque &&
                  pass.in.height <= kMostTextureRows;
  pass.source = {pass.textured ? "sample_texture" : "sample", "gpu/filters/resize/tuned.cu"};
  pass.launch = float_launch(
      pass.out, 2 * kFloatTile * static_cast<int>(pass.textured ? sizeof(float) : sizeof(Taps)));
  planner.add(pass);
}

}  // namespace

const Filter& filter() {
  static const Filter kFilter{
      .name = "resize",
      .title = "Resize",
      .summary = "Scale to another size, or shift",
      .kind = Filter::Kind::kGeometry,
      .defaults = Values{},
      .options = options(),
      .uses_border = true,
      .pass_names = {"sample"},
      .benchmarks = {"--resize 2560x1440", "--shift 10.3,20.7 --sample nearest",
                     "--shift 10.3,20.7", "--shift 10.3,20.7 --sample hardware"},
      .traits = traits,
      .geometry = geometry,
      .reference = reference,
      .add_passes = add_passes,
      .for_user_kernel = [](Step& step) { step.as<Values>().size.reset(); },
  };
  return kFilter;
}

}  // namespace gridlens::filters::resize
