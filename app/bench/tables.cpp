// The rows of each table.
#include <numeric>
#include "app/bench/benchmark.hpp"
#include "gpu/core/parameters.hpp"
#include "gpu/filters/blur/blur.hpp"
#include "gpu/filters/convolve/convolve.hpp"

namespace gridlens {
namespace {

/// The filters that have a table of their own.
bool is_for_photographs(const Filter& filter) {
  constexpr std::array kNames{"rotate", "flip",   "crop",     "levels",  "tone",     "equalise",
                              "resize", "median", "gaussian", "sharpen", "convolve", "edges"};
  return std::ranges::count(kNames, std::string_view(filter.name)) > 0;
}

/// Those of the filters' own rows that `wanted` takes. Those in floats come last.
std::vector<Settings> described_chains(bool (*wanted)(const Filter&, const Settings&)) {
  std::vector<Settings> chains;
  std::vector<Settings> in_floats;
  for (const Filter* const filter : all_filters()) {
    for (const std::string& flags : filter->benchmarks) {
      const Settings chain = from_flags(flags);
      if (wanted(*filter, chain)) (times_floats(chain) ? in_floats : chains).push_back(chain);
    }
  }
  chains.insert(chains.end(), in_floats.begin(), in_floats.end());
  return chains;
}

std::vector<Settings> mode_chains() {
  std::vector<Settings> chains;
  for (const char* const flags : {"--blur 5", "--blur 64", "--grey bt601 --blur 5 --transpose"}) {
    const Settings base = from_flags(flags);
    for (const char* const border : kBorderNames) {
      Assignment{&parameter("border"), border}.apply(chains.emplace_back(base));
    }
    for (std::size_t rounding = 1; rounding < kRoundingNames.size(); ++rounding) {
      chains.emplace_back(base).rounding = static_cast<Rounding>(rounding);
    }
  }
  return chains;
}

}  // namespace

std::vector<Series> series_of(Table table) {
  if (table == Table::kRadii) {
    std::vector<double> radii(filters::blur::kMaxRadius + 1);
    std::iota(radii.begin(), radii.end(), 0);
    return {{"Blur: radius", radii, [](double radius) { return fmt::format("--blur {}", radius); }},
            {"Grey + blur + transpose: radius", radii, [](double radius) {
               return fmt::format("--grey bt601 --blur {} --transpose", radius);
             }}};
  }
  if (table != Table::kCliffs) return {};
  return {{"Gaussian: sigma",
           {0.5, 1, 2, 2.1, 3, 4, 4.1, 5, 6, 7.5, 7.6, 8, 12, 16, 24, 32, 48, 64, 100},
           [](double sigma) { return fmt::format("--gaussian {}", sigma); },
           true},
          {"Lanczos: percent of the size",
           {0.5, 1, 2, 3, 5, 8, 12, 16, 20, 26, 33, 40, 50, 62, 75, 99},
           [](double percent) { return fmt::format("--resize {}%", percent); },
           true},
          {"Convolve: the matrix's side",
           {3, 5, 7, 9, 11, 13, 15},
           [](double side) { return filters::convolve::dense_flags(static_cast<int>(side)); }},
          {"Median: radius", {1, 2, 3, 4, 5}, [](double radius) {
             return fmt::format("--median {}", radius);
           }}};
}

std::vector<Settings> chains_of(Table table) {
  if (table == Table::kStandard) {
    return described_chains([](const Filter& f, const Settings& s) {
      return !is_for_photographs(f) && is_exact(s, Samples::kBytes);
    });
  }
  if (table == Table::kNumbers) {
    return described_chains([](const Filter& f, const Settings& s) {
      return !is_for_photographs(f) && !is_exact(s, Samples::kBytes);
    });
  }
  if (table == Table::kPhoto) {
    return described_chains([](const Filter& f, const Settings&) { return is_for_photographs(f); });
  }
  if (table == Table::kModes) return mode_chains();
  std::vector<Settings> chains;
  for (const Series& series : series_of(table)) {
    for (const double number : series.numbers) chains.push_back(from_flags(series.flags(number)));
  }
  return chains;
}

}  // namespace gridlens
