#include "gpu/filters/common/description.hpp"
#include "gpu/filters/pool/pool.hpp"

namespace gridlens::filters::pool {
namespace {

Geometry geometry(const Step& step, Size input) {
  const int cell = step.as<Values>().cell;
  return {tiles_over(input, {cell, cell}), {.shrink = {1. * cell, 1. * cell}}};
}

void reference(const Step& step, Reference& r) {
  const int cell = step.as<Values>().cell;
  const Image64& in = r.image;
  r.remake(tiles_over(in.size, {cell, cell}), [&](int x, int y) {
    Pixel64 sum{};
    int count = 0;
    for (int row = y * cell; row < std::min((y + 1) * cell, in.size.height); ++row) {
      for (int column = x * cell; column < std::min((x + 1) * cell, in.size.width); ++column) {
        add_to(sum, premultiplied(in(column, row)));
        ++count;
      }
    }
    return mean_of(sum, count);
  });
}

void add_passes(const Step& step, Pass pass, Planner& planner) {
  constexpr const char* kTuned = "gpu/filters/pool/tuned.cu";
  const int cell = step.as<Values>().cell;
  pass.arguments = step.values;
  pass.gathers = pass.teaching() || is_float(pass.in_format);
  if (pass.teaching()) {
    pass.source = {"pool_naive", "gpu/filters/pool/teaching.cuh"};
    pass.cell = cell;
  } else if (is_float(pass.in_format)) {
    pass.source = {"pool_floats", kTuned};
    pass.launch =
        covering(pass.out, {kFloatBlock.width / lanes_for(cell), kFloatBlock.height}, kFloatBlock);
  } else if (cell == 2) {
    pass.source = {"halve_tuned", kTuned};
    pass.launch = covering(pass.in, {kPointBlockWidth * 2 * kQuad, kPointBlockHeight * 2},
                           {kPointBlockWidth, kPointBlockHeight});
  } else {
    // Whole quads of cells, so that both the loads and the stores are aligned.
    constexpr int kColumns = kThreads * kQuad;
    const int cells = kColumns / cell / kQuad * kQuad;
    pass.source = {"pool_tuned", kTuned};
    pass.launch = covering(pass.in, {cells * cell, cell}, {kThreads, 1},
                           sum_planes(Format::kRgba, pass.opaque) * kColumns * 4);
  }
  planner.add(pass);
}

}  // namespace

const Filter& filter() {
  static const Filter kFilter{
      .name = "pool",
      .title = "Pool",
      .summary = "Shrink by averaging square cells",
      .kind = Filter::Kind::kGeometry,
      .defaults = Values{},
      .options = {controlled<Values, &Values::cell>(
          {.name = "pool",
           .value_name = "CELL",
           .help = "Shrink the picture: each square cell of this many pixels a side becomes its "
                   "mean; 1 to 256"},
          {.title = "Cell",
           .help = "The side of a cell, in pixels.",
           .range = {1, kMaxCell, 0, 2}})},
      .key = "P",
      .ladder = {kNaiveRung},
      .benchmarks = {"--pool 2", "--pool 2 --precision f32"},
      .traits =
          [](const Step& step) {
            // A cell of one pixel still clears the colour under zero alpha.
            const int cell = step.as<Values>().cell;
            return Traits{.idle_if_opaque = cell == 1, .user_radius = cell};
          },
      .geometry = geometry,
      .reference = reference,
      .fusion =
          [](const Step&, const PlanContext& context) {
            return Fusion{.takes_mask = !context.floats,
                          .takes_grey = !context.floats,
                          .commutes_with_transpose = true};
          },
      .add_passes = add_passes,
  };
  return kFilter;
}

}  // namespace gridlens::filters::pool
