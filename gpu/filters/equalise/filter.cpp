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

/// A rung of the scan comes with the best histogram, and one of the histogram with the first scan.
void add_teaching_passes(Pass pass, Planner& planner) {
  constexpr int kBinBytes = kBins * sizeof(u32);
  constexpr int kCoarsening = 16;
  constexpr std::array kFunctions{"histogram_naive", "histogram_private", "histogram_coarsened",
                                  "scan_kogge_stone", "scan_brent_kung"};
  const Kernel chosen = std::exchange(pass.kernel, Kernel::kNaive);
  pass.source = {"equalise_naive", "gpu/filters/equalise/teaching.cuh"};
  const auto ladder_pass = [&](const char* name, Part part, Kernel kernel) {
    Pass made = preparation_for(pass, name);
    made.arguments = part;
    made.kernel = kernel;
    made.featured = kernel == chosen;
    made.source.function = kFunctions.at(static_cast<std::size_t>(kernel) - 1);
    made.tile_bytes = kernel == Kernel::kNaive ? 0 : kBinBytes;
    return made;
  };

  Pass histogram = ladder_pass("histogram", Part::kHistogram, std::min(chosen, kCoarsened));
  histogram.data_dependent = true;
  histogram.sums_bytes = std::size_t{3} * kBinBytes;
  if (histogram.kernel == kCoarsened) histogram.coarsening = kCoarsening;
  planner.add(histogram);

  Pass scan = ladder_pass("scan", Part::kScan, std::max(chosen, kKoggeStone));
  scan.launch =
      covering(pass.in, pass.in, {chosen == kBrentKung ? kBins / 2 : kBins, 1}, kBinBytes);
  planner.add(scan);

  pass.data_dependent = true;
  Pass table = preparation_for(pass, "table");
  table.arguments = Part::kTable;
  table.source.function = "equalise_table";
  table.launch = covering(pass.in, pass.in, {kBins, 1});
  planner.add(table);

  pass.arguments = Part::kLookUp;
  planner.add(pass);
}

void add_passes(const Step& /*step*/, Pass pass, Planner& planner) {
  if (pass.teaching()) {
    add_teaching_passes(pass, planner);
    return;
  }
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
      .ladder = {{"naive", "a global atomic for each pixel"},
                 {"private", "each block's own bins"},
                 {"coarsened", "those, with 16 pixels to a thread"},
                 {"kogge-stone", "the running total in the fewest steps"},
                 {"brent-kung", "the same with the fewest additions"}},
      .pass_names = {"histogram", "scan", "table"},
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
