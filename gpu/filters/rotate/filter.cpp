#include <numbers>
#include "gpu/filters/common/description.hpp"
#include "gpu/filters/rotate/rotate.hpp"
#include "gpu/filters/rotate/slant.hpp"

namespace gridlens::filters::rotate {
namespace {

double radians(double degrees) { return degrees * std::numbers::pi / 180; }

Geometry turned(Size input, int quarters) {
  const Size size = quarters % 2 == 0 ? input : input.transposed();
  const bool flips_x = quarters == 1 || quarters == 2;
  const bool flips_y = quarters >= 2;
  return {size,
          {.transposed = quarters % 2 == 1,
           .shift = {flips_x ? -1. * size.width : 0, flips_y ? -1. * size.height : 0},
           .shrink = {flips_x ? -1. : 1, flips_y ? -1. : 1}}};
}

/// The largest rectangle of the picture's shape that lies within it once it is slanted.
Size inscribed(Size picture, double slant) {
  const double w = picture.width;
  const double h = picture.height;
  const double cos = std::cos(radians(slant));
  const double sin = std::abs(std::sin(radians(slant)));
  const double scale = std::min(w / ((w * cos) + (h * sin)), h / ((w * sin) + (h * cos)));
  return {std::max(static_cast<int>(scale * w), 1), std::max(static_cast<int>(scale * h), 1)};
}

Geometry geometry(const Step& step, Size input) {
  const auto& values = step.as<Values>();
  const Geometry upright = turned(input, values.quarter_turns());
  if (values.slant() == 0) return upright;
  const Size size = inscribed(upright.size, values.slant());
  return upright.then(
      {size,
       {.shift = {(size.width - upright.size.width) / 2., (size.height - upright.size.height) / 2.},
        .slanted = true}});
}

void reference(const Step& step, Reference& r) {
  const auto& values = step.as<Values>();
  for (int turn = 0; turn < values.quarter_turns(); ++turn) {
    r.remake(r.image.size.transposed(),
             [&](int x, int y) { return r.image(y, r.image.size.height - 1 - x); });
  }
  if (values.slant() == 0) return;
  const Size from = r.image.size;
  const Size to = inscribed(from, values.slant());
  const double angle = radians(values.slant());
  r.remake(to, [&](int x, int y) {
    const double dx = x + 0.5 - (to.width / 2.);
    const double dy = y + 0.5 - (to.height / 2.);
    return linear_sample(r, (from.width / 2.) + (dx * std::cos(angle)) + (dy * std::sin(angle)),
                         (from.height / 2.) - (dx * std::sin(angle)) + (dy * std::cos(angle)));
  });
}

/// One pass does the quarter turns and the slant.
void add_passes(const Step& step, Pass pass, Planner& planner) {
  if (step.as<Values>().slant() == 0) {
    planner.add_remap_pass(pass);
    return;
  }
  const double angle = radians(step.as<Values>().degrees);
  Slant slant{{(pass.in.width - 1) / 2., (pass.in.height - 1) / 2.},
              {std::cos(angle), -std::sin(angle)},
              {std::sin(angle), std::cos(angle)}};
  const Point centre{(pass.out.width - 1) / 2., (pass.out.height - 1) / 2.};
  slant.origin.x -= (centre.x * slant.across.x) + (centre.y * slant.down.x);
  slant.origin.y -= (centre.x * slant.across.y) + (centre.y * slant.down.y);
  pass.arguments = slant;
  pass.border = with_every_pixel(pass.border);
  pass.gathers = true;
  pass.source = {"rotate", "gpu/filters/rotate/tuned.cu"};
  pass.launch = float_launch(pass.out);
  planner.add(pass);
}

Traits traits(const Step& step) {
  const auto& values = step.as<Values>();
  if (values.slant() != 0) return {.accuracy = Accuracy::kNear};
  return {.idle = values.quarter_turns() == 0, .rounds = false};
}

Option option() {
  return controlled<Values, &Values::degrees>(
      {.name = "rotate",
       .aliases = {"straighten", "turn"},
       .value_name = "DEGREES",
       .help = "Turn clockwise, by -360 to 360. What a slant would leave empty is cropped away",
       .examples = {"90", "180", "270", "-90", "45", "91.5", "-200"}},
      {.title = "Degrees", .range = {-kMaxDegrees, kMaxDegrees, 1}});
}

}  // namespace

const Filter& filter() {
  static const Filter kFilter{
      .name = "rotate",
      .title = "Rotate",
      .summary = "Turn clockwise, or straighten",
      .kind = Filter::Kind::kGeometry,
      .defaults = Values{},
      .options = {option()},
      .uses_border = true,
      .benchmarks = {"--rotate 90", "--rotate 180", "--rotate 3.5", "--rotate 90 --precision f32"},
      .traits = traits,
      .geometry = geometry,
      .reference = reference,
      .fusion =
          [](const Step& step, const PlanContext&) {
            return Fusion{.only_moves = step.as<Values>().slant() == 0};
          },
      .add_passes = add_passes,
  };
  return kFilter;
}

}  // namespace gridlens::filters::rotate
