#include <fmt/format.h>
#include <fmt/ranges.h>

#include "gpu/filters/common/description.hpp"
#include "gpu/filters/common/resampling/resampling.hpp"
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

/// The pieces of "WxH", which may end in px.
std::vector<std::string> sides_of(std::string_view text) {
  const std::string plain = normalised(text);
  return split(plain.substr(0, plain.size() - (plain.ends_with("px") ? 2 : 0)), "x*");
}

void parse_resize(Step& step, std::string_view text) {
  auto& values = step.as<Values>();
  const std::string plain = normalised(text);
  const auto sides = sides_of(text);
  values.size = {};
  values.percent = 0;
  if (plain.ends_with('%')) {
    values.percent = parse_decimal(plain.substr(0, plain.size() - 1), 0.01, kMaxPercent);
  } else if (sides.size() != 2 || (sides[0].empty() && sides[1].empty())) {
    throw UsageError(fmt::format(
        "'{}' is not a size: give width x height, or 800x, x600 or 50% to keep the shape", text));
  } else if (sides[0].empty()) {
    values.size.height = parse_integer(sides[1], 1, kMaxSide);
  } else if (sides[1].empty()) {
    values.size.width = parse_integer(sides[0], 1, kMaxSide);
  } else {
    values.size = parse_picture_size(sides[0] + 'x' + sides[1]);
  }
}

std::string print_resize(const Step& step) {
  const auto& values = step.as<Values>();
  if (values.percent > 0) return fmt::format("{}%", values.percent);
  const auto side = [](int length) { return length > 0 ? std::to_string(length) : ""; };
  return values.size == Size{} ? "" : side(values.size.width) + 'x' + side(values.size.height);
}

void parse_fit(Step& step, std::string_view text) {
  const auto sides = sides_of(text);
  if (sides.size() > 2 || std::ranges::all_of(sides, &std::string::empty)) {
    throw UsageError(
        fmt::format("'{}' is not a size, such as 1920x1080, or 1600 for either side", text));
  }
  const auto side = [](const std::string& typed) {
    return typed.empty() ? kMaxSide : parse_integer(typed, 1, kMaxSide);
  };
  step.as<Values>().fit = {side(sides.front()), side(sides.back())};
}

std::string print_fit(const Step& step) {
  const std::optional<Size>& fit = step.as<Values>().fit;
  if (!fit) return {};
  return fit->width == fit->height ? std::to_string(fit->width)
                                   : fmt::format("{}x{}", fit->width, fit->height);
}

std::vector<Option> options() {
  const Option sample = unless_default(controlled<Values, &Values::sampler>(
      {.name = "sample",
       .value_name = "FILTER",
       .help = "How resize, fit and shift read between pixels: nearest, linear, hardware (a CUDA "
               "texture, whose weights have 8 bits), lanczos, or auto (lanczos where a side "
               "shrinks, else linear)"},
      {.title = "Sample", .choices = kSamplerNames}));
  return {{.name = "resize",
           .value_name = "WxH",
           .help = "Scale to this size; 800x, x600 and 50% keep the shape",
           .separator = "x",
           .parse = parse_resize,
           .print = print_resize,
           .examples = {"1x1", "17x9", "40x70", "90x33", "50%", "130%", "21x", "x9"}},
          {.name = "fit",
           .value_name = "WxH",
           .help = "Shrink, if need be, to lie within this size, and keep the shape; N is NxN",
           .separator = "x",
           .parse = parse_fit,
           .print = print_fit,
           .examples = {"30", "12x40", "500"}},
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
  return {.idle = !values.resizes() && values.shift == Values{}.shift, .accuracy = Accuracy::kNear};
}

Geometry geometry(const Step& step, Size input) {
  const Size size = step.as<Values>().result_size(input);
  return {size,
          {.shift = step.as<Values>().shift,
           .shrink = {1. * input.width / size.width, 1. * input.height / size.height}}};
}

std::optional<std::string> size_problem(const Step& step, Size input) {
  const Size size = step.as<Values>().result_size(input);
  try {
    checked_size(size.width, size.height);
    return std::nullopt;
  } catch (const Error& error) {
    return fmt::format("the resized picture would be too large: {}", error.what());
  }
}

double lanczos(double x) {
  if (x == std::rint(x)) return x == 0 ? 1 : 0;
  const double angle = std::numbers::pi * x;
  return std::abs(x) < 3 ? 3 * std::sin(angle) * std::sin(angle / 3) / (angle * angle) : 0;
}

/// Along the rows, of colours that are weighted by alpha. The result is transposed.
void lanczos_across(Reference& r, int length, double shift) {
  const double ratio = 1. * r.image.size.width / length;
  const double lobe = std::max(ratio, 1.);
  std::vector<std::vector<std::pair<int, double>>> taps(static_cast<std::size_t>(length));
  r.for_each(length, [&](int x) {
    const double u = ((x + 0.5) * r.image.size.width / length) - shift;
    for (auto i = static_cast<int>(u - (3 * lobe)) - 2; i < u + (3 * lobe); ++i) {
      const double weight = lanczos((i + 0.5 - u) / lobe);
      if (weight != 0) taps[static_cast<std::size_t>(x)].emplace_back(i, weight);
    }
  });
  r.remake({r.image.size.height, length}, [&](int y, int x) {
    Pixel64 sum{};
    double total = 0;
    for (const auto& [i, weight] : taps[static_cast<std::size_t>(x)]) {
      add_to(sum, r.at(i, y, with_every_pixel(r.border)), weight);
      total += weight;
    }
    for (double& part : sum) part /= total;
    return sum;
  });
}

/// With exact weights, also where the step has the hardware's.
void reference(const Step& step, Reference& r) {
  const auto& values = step.as<Values>();
  const Size from = r.image.size;
  const Size to = values.result_size(from);
  const Sampler sampler = values.sampler_for(from);
  if (sampler == Sampler::kLanczos) {
    r.change([&](int x, int y) { return premultiplied(r.image(x, y)); });
    lanczos_across(r, to.width, values.shift[0]);
    lanczos_across(r, to.height, values.shift[1]);
    r.change([&](int x, int y) { return mean_of(r.image(x, y), 1); });
    return;
  }
  r.remake(to, [&](int x, int y) {
    const double u = ((x + 0.5) * from.width / to.width) - values.shift[0];
    const double v = ((y + 0.5) * from.height / to.height) - values.shift[1];
    if (sampler != Sampler::kNearest) return linear_sample(r, u, v);
    return r.at(static_cast<int>(std::floor(u)), static_cast<int>(std::floor(v)),
                with_every_pixel(r.border));
  });
}

ResampledAxis lanczos_axis(int from, int to, double shift, Border border) {
  const double ratio = 1. * from / to;
  const double lobe = std::max(ratio, 1.);
  const auto fixed = ResampledAxis::fixed;
  return {.first = fixed((ratio / 2) - shift - 0.5),
          .step = fixed(ratio),
          .reach = fixed(3 * lobe),
          .inverse_width = static_cast<float>(1 / lobe),
          .from = from,
          .to = to,
          .border = border};
}

void add_passes(const Step& step, Pass pass, Planner& planner) {
  constexpr int kMostTextureRows = 65000;
  pass.rename("sample");
  pass.border = with_every_pixel(pass.border);
  const auto& values = step.as<Values>();
  if (values.sampler_for(pass.in) == Sampler::kLanczos) {
    const Resampling whole{
        lanczos_axis(pass.in.width, pass.out.width, values.shift[0], pass.border),
        lanczos_axis(pass.in.height, pass.out.height, values.shift[1], pass.border)};
    add_resampling(pass, {&whole, 1}, planner);
    return;
  }

  pass.arguments = step.values;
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

Size Values::result_size(Size input) const {
  constexpr double kFarTooLong = 1e9;
  const auto side = [&](double length) {
    return static_cast<int>(std::clamp(std::floor(length + 0.5), 1., kFarTooLong));
  };
  // Each multiplies before it divides, so that a half is exactly a half.
  const auto of_width = [&](Size shape, int width) {
    return Size{width, side(1. * shape.height * width / shape.width)};
  };
  const auto of_height = [&](Size shape, int height) {
    return of_width(shape.transposed(), height).transposed();
  };
  if (input.area() == 0) return input;
  Size result = size.area() > 0 ? size : input;
  if (percent > 0) {
    result = {side(input.width * percent / 100), side(input.height * percent / 100)};
  } else if (size.area() == 0 && size != Size{}) {
    result = size.width > 0 ? of_width(input, size.width) : of_height(input, size.height);
  }
  if (!fit || (result.width <= fit->width && result.height <= fit->height)) return result;
  const bool wider = i64{result.width} * fit->height >= i64{result.height} * fit->width;
  return wider ? of_width(result, fit->width) : of_height(result, fit->height);
}

Sampler Values::sampler_for(Size input) const {
  if (sampler != Sampler::kAuto) return sampler;
  const Size result = result_size(input);
  return result.width < input.width || result.height < input.height ? Sampler::kLanczos
                                                                    : Sampler::kLinear;
}

const Filter& filter() {
  static const Filter kFilter{
      .name = "resize",
      .title = "Resize",
      .summary = "Scale to another size, fit within one, or shift",
      .kind = Filter::Kind::kGeometry,
      .defaults = Values{},
      .options = options(),
      .uses_border = true,
      .pass_names = {"sample", "weights", "first axis"},
      .benchmarks = {"--resize 66.667% --sample linear", "--resize 50%", "--fit 1000", "--fit 200",
                     "--resize 50% --precision f32", "--shift 10.3,20.7 --sample nearest",
                     "--shift 10.3,20.7", "--shift 10.3,20.7 --sample hardware"},
      .traits = traits,
      .geometry = geometry,
      .size_problem = size_problem,
      .reference = reference,
      .add_passes = add_passes,
      .for_user_kernel =
          [](Step& step) {
            step.values =
                Values{.shift = step.as<Values>().shift, .sampler = step.as<Values>().sampler};
          },
  };
  return kFilter;
}

}  // namespace gridlens::filters::resize
