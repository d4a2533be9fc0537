#include <bit>
#include "gpu/filters/common/description.hpp"
#include "gpu/filters/median/median.hpp"

namespace gridlens::filters::median {
namespace {

void reference(const Step& step, Reference& r) {
  const int radius = step.as<Values>().radius;
  const int side = (2 * radius) + 1;
  r.remake(r.image.size, [&](int x, int y) {
    Pixel64 median = r.image(x, y);
    std::array<double, std::size_t{(2 * kMaxRadius) + 1} * ((2 * kMaxRadius) + 1)> room{};
    const std::span window =
        std::span(room).first(static_cast<std::size_t>(Size{side, side}.area()));
    const auto middle = window.begin() + (std::ssize(window) / 2);
    for (std::size_t c = 0; c < 3; ++c) {
      for (int i = 0; double& value : window) {
        value =
            r.at(x + (i % side) - radius, y + (i / side) - radius, with_every_pixel(r.border))[c];
        ++i;
      }
      std::ranges::nth_element(window, middle, {}, [](double value) {
        const auto bits = std::bit_cast<i64>(value);
        return bits < 0 ? bits ^ INT64_MAX : bits;
      });
      median[c] = *middle;
    }
    return median;
  });
}

void add_passes(const Step& step, Pass pass, Planner& planner) {
  const int radius = step.as<Values>().radius;
  pass.arguments = step.values;
  pass.border = with_every_pixel(pass.border);
  pass.source = {"median_tuned", "gpu/filters/median/tuned.cu"};
  pass.launch = quad_stencil_launch(pass.in);
  if (is_float(pass.in_format)) {
    pass.source.function = "median_floats";
    pass.launch = float_stencil_launch(pass.in, radius);
  } else if (radius > kMaxNetworkRadius) {
    pass.source.function = "median_bitwise";
    pass.launch = covering(pass.in, kBitwiseTile, {kBitwiseTile.width, 1},
                           neighbourhood_bytes(kBitwiseTile, kBitwiseHalo));
  }
  planner.add(pass);
}

}  // namespace

const Filter& filter() {
  static const Filter kFilter{
      .name = "median",
      .title = "Median",
      .summary = "Remove specks and noise, and keep edges",
      .kind = Filter::Kind::kStencil,
      .defaults = Values{},
      .options = {controlled<Values, &Values::radius>(
          {.name = "median",
           .value_name = "RADIUS",
           .help =
               "Take each colour's median over the square of 2 × radius + 1 pixels a side; 1 to 5"},
          {.title = "Radius",
           .help = "In pixels. The window is 2 × radius + 1 pixels a side.",
           .range = {1, kMaxRadius}})},
      .uses_border = true,
      .keeps_alpha = true,
      .benchmarks = {"--median 1", "--median 2", "--median 3", "--median 5",
                     "--median 1 --precision f32"},
      .traits = [](const Step&) { return Traits{.rounds = false, .reach = kMaxRadius}; },
      .reference = reference,
      .add_passes = add_passes,
  };
  return kFilter;
}

}  // namespace gridlens::filters::median
