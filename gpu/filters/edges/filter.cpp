#include "gpu/filters/common/description.hpp"
#include "gpu/filters/common/stencil/launches.hpp"

namespace gridlens::filters::edges {
namespace {

struct Values {
  bool operator==(const Values&) const = default;
};

void reference(const Step& /*step*/, Reference& r) {
  r.remake(r.image.size, [&](int x, int y) {
    Pixel64 gx{};
    Pixel64 gy{};
    for (int dy = -1; dy <= 1; ++dy) {
      for (int dx = -1; dx <= 1; ++dx) {
        const Pixel64 p = r.at(x + dx, y + dy, with_every_pixel(r.border));
        if (dx != 0) add_to(gx, p, dx * (2 - std::abs(dy)));
        if (dy != 0) add_to(gy, p, dy * (2 - std::abs(dx)));
      }
    }
    const auto length = [&](std::size_t c) {
      return std::sqrt((gx[c] * gx[c]) + (gy[c] * gy[c])) / 4;
    };
    return Pixel64{length(0), length(1), length(2), r.image(x, y)[3]};
  });
}

void add_passes(const Step& /*step*/, Pass pass, Planner& planner) {
  const bool floats = is_float(pass.in_format);
  pass.border = with_every_pixel(pass.border);
  pass.source = {floats ? "edges_floats" : "edges_tuned", "gpu/filters/edges/tuned.cu"};
  pass.launch = floats ? float_stencil_launch(pass.in, 1) : quad_stencil_launch(pass.in);
  planner.add(pass);
}

}  // namespace

const Filter& filter() {
  static const Filter kFilter{
      .name = "edges",
      .title = "Edges",
      .summary = "Show where the colours change",
      .kind = Filter::Kind::kStencil,
      .defaults = Values{},
      .options = {{.name = "edges",
                   .aliases = {"sobel"},
                   .help = "Show how steeply each colour changes, by Sobel's two matrices"}},
      .uses_border = true,
      .keeps_alpha = true,
      .benchmarks = {"--edges", "--edges --precision f32"},
      .traits = [](const Step&) { return Traits{.accuracy = Accuracy::kNear, .reach = 1}; },
      .reference = reference,
      .add_passes = add_passes,
  };
  return kFilter;
}

}  // namespace gridlens::filters::edges
