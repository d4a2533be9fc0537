#include <numeric>
#include "gpu/filters/common/description.hpp"
#include "gpu/filters/equalise/equalise.hpp"

namespace gridlens::filters::equalise {
namespace {

std::size_t nearest_bin(double code) {
  return code > 0 ? static_cast<std::size_t>(std::nearbyint(std::min(code, 255.))) : 0;
}

void reference(const Step& /*step*/, Reference& r) {
  std::array<double, kBins> cdf{};
  for (const auto& [red, green, blue, alpha] : r.image.pixels) {
    const float grey = ((static_cast<float>(red) * 0.299F) + (static_cast<float>(green) * 0.587F)) +
                       (static_cast<float>(blue) * 0.114F);
    if (alpha != 0) ++cdf[nearest_bin(grey)];
  }
  std::partial_sum(cdf.begin(), cdf.end(), cdf.begin());
  const double total = cdf.back();
  const double first = total > 0 ? *std::ranges::upper_bound(cdf, 0.) : 0;
  if (total == first) return;
  r.change([&](int x, int y) {
    Pixel64 p = r.image(x, y);
    for (double& c : std::span(p).first(3)) {
      c = Reference::kWhite * (cdf[nearest_bin(static_cast<float>(c))] - first) / (total - first);
    }
    return p;
  });
}

void add_passes(const Step& /*step*/, Pass pass, Planner& planner) {
  Pass histogram = preparation_for(pass, "histogram");
  histogram.measures = true;
  histogram.sums_bytes = kBins * sizeof(float);
  histogram.source = {"count_greys", "gpu/filters/equalise/tuned.cu"};
  histogram.launch = measuring_launch(pass.in, kBins * sizeof(u32));
  planner.add(histogram);
  planner.add_remap_pass(pass);
}

}  // namespace

const Filter& filter() {
  static const Filter kFilter{
      .name = "equalise",
      .title = "Equalise",
      .summary = "Spread the greys evenly",
      .defaults = Values{},
      .options = {{.name = "equalise",
                   .aliases = {"equalize"},
                   .help = "Spread the greys evenly from black to white, by their histogram"}},
      .pass_names = {"histogram"},
      .benchmarks = {"--equalise", "--equalise --precision f32"},
      .traits = [](const Step&) { return Traits{.measures = true}; },
      .reference = reference,
      .fusion = [](const Step&,
                   const PlanContext&) { return Fusion{.curve = Curve{Curve::Kind::kTable}}; },
      .add_passes = add_passes,
  };
  return kFilter;
}

}  // namespace gridlens::filters::equalise
