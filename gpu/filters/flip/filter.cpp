#include "gpu/filters/common/description.hpp"
#include "gpu/filters/flip/flip.hpp"

namespace gridlens::filters::flip {
namespace {

constexpr std::array kAxisNames{"h", "v"};
constexpr std::array kLongAxisNames{"horizontal", "vertical"};

/// x becomes (x − width) / −1, or y likewise.
Geometry geometry(const Step& step, Size input) {
  if (step.as<Values>().axis == Axis::kHorizontal) {
    return {input, {.shift = {-1. * input.width, 0}, .shrink = {-1, 1}}};
  }
  return {input, {.shift = {0, -1. * input.height}, .shrink = {1, -1}}};
}

void reference(const Step& step, Reference& r) {
  const bool horizontal = step.as<Values>().axis == Axis::kHorizontal;
  const Size size = r.image.size;
  r.remake(size, [&](int x, int y) {
    return horizontal ? r.image(size.width - 1 - x, y) : r.image(x, size.height - 1 - y);
  });
}

void add_passes(const Step& step, Pass pass, Planner& planner) {
  if (!pass.teaching()) {
    planner.add_remap_pass(pass);
    return;
  }
  pass.arguments = step.values;
  pass.gathers = true;
  pass.source = {"flip_naive", "gpu/filters/flip/teaching.cuh"};
  planner.add(pass);
}

}  // namespace

const Filter& filter() {
  static const Filter kFilter{
      .name = "flip",
      .title = "Flip",
      .summary = "Mirror left for right, or top for bottom",
      .kind = Filter::Kind::kGeometry,
      .defaults = Values{},
      .options = {controlled<Values, &Values::axis>(
          {.name = "flip",
           .value_name = "AXIS",
           .help = "Swap left for right (h), or top for bottom (v)"},
          {.title = "Axis", .choices = kAxisNames, .long_choices = kLongAxisNames})},
      .ladder = {kNaiveRung},
      .benchmarks = {"--flip h", "--flip v", "--flip h --precision f32"},
      .traits = [](const Step&) { return Traits{.rounds = false}; },
      .geometry = geometry,
      .reference = reference,
      .fusion = [](const Step&, const PlanContext&) { return Fusion{.only_moves = true}; },
      .add_passes = add_passes,
  };
  return kFilter;
}

}  // namespace gridlens::filters::flip
