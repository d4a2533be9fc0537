// Mistakes in a grey. The weights that it was made with are found by least squares.
#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "gpu/lab/evidence.hpp"

namespace gridlens {
namespace {

/// Three weights and an offset, which takes up a truncation's bias.
constexpr std::size_t kUnknowns = 4;
using Fit = std::array<double, kUnknowns>;
using Row = std::array<double, kUnknowns + 1>;  ///< What multiplies each, and the grey.

/// Some of the result's pixels, in pairs of neighbours. Blur and pool are linear, so the result is
/// a sum of the chain's results for each channel alone.
std::vector<std::array<Row, 2>> sampled_pairs(const Evidence& evidence) {
  std::array<Image, 3> parts;
  for (std::size_t c = 0; c < parts.size(); ++c) {
    Settings alone = evidence.settings();
    alone.weights = {};
    alone.weights.rgb[c] = 1;
    parts[c] = evidence.filtered(alone);
  }
  const auto row_at = [&](i64 i) -> std::optional<Row> {
    const u8 grey = nth(evidence.result(), i).g;
    if (grey == 0 || grey == 255 || nth(parts[0], i).a == 0) return {};  // It may be clamped.
    return Row{1. * nth(parts[0], i).g, 1. * nth(parts[1], i).g, 1. * nth(parts[2], i).g, 1.,
               1. * grey};
  };
  std::vector<std::array<Row, 2>> pairs;
  const i64 area = evidence.result().size().area();
  for (i64 i = 0; i < area; i += 1 + (area >> 17)) {
    if (const auto row = row_at(i)) pairs.push_back({*row, row_at((i + 1) % area).value_or(*row)});
  }
  return pairs;
}

class LeastSquares {
 public:
  void add(const Row& row) {
    for (std::size_t j = 0; j < kUnknowns; ++j) {
      for (std::size_t k = 0; k <= kUnknowns; ++k) sums_[j][k] += row[j] * row[k];
    }
  }

  /// Nothing if the picture has too few colours to tell.
  [[nodiscard]] std::optional<Fit> solve() const {
    std::array equations = sums_;
    for (std::size_t j = 0; j < kUnknowns; ++j) {
      if (equations[j][j] <= 1e-9 * sums_[j][j]) return std::nullopt;
      for (std::size_t other = 0; other < kUnknowns; ++other) {
        const double factor = other == j ? 0 : equations[other][j] / equations[j][j];
        for (std::size_t k = 0; k <= kUnknowns; ++k) {
          equations[other][k] -= factor * equations[j][k];
        }
      }
    }
    Fit fit{};
    for (std::size_t j = 0; j < kUnknowns; ++j) fit[j] = equations[j][kUnknowns] / equations[j][j];
    return fit;
  }

 private:
  std::array<Row, kUnknowns> sums_{};
};

std::optional<Fit> plain_fit(std::span<const std::array<Row, 2>> pairs) {
  LeastSquares squares;
  for (const auto& [row, next] : pairs) squares.add(row);
  return squares.solve();
}

/// For greys that wrapped around at 256. A small step between neighbours survives that, and gives
/// weights that are near enough to tell how often each grey has wrapped.
std::optional<Fit> wrapped_fit(std::span<const std::array<Row, 2>> pairs) {
  constexpr double kSmallStep = 40;
  LeastSquares steps;
  for (const auto& [row, next] : pairs) {
    const Row step{next[0] - row[0], next[1] - row[1], next[2] - row[2], 1,
                   std::remainder(next[kUnknowns] - row[kUnknowns], 256)};
    if (std::max({std::abs(step[0]), std::abs(step[1]), std::abs(step[2])}) <= kSmallStep) {
      steps.add(step);
    }
  }
  const std::optional<Fit> rough = steps.solve();
  if (!rough) return std::nullopt;
  LeastSquares squares;
  for (const auto& pair : pairs) {
    Row row = pair.front();
    const double expected = std::inner_product(rough->begin(), rough->end(), row.begin(), 0.);
    row.back() = expected + std::remainder(row.back() - expected, 256);
    squares.add(row);
  }
  return squares.solve();
}

/// The fitted weights, if there are any, and the well-known ones.
std::vector<GreyWeights> candidates(const std::optional<Fit>& fit) {
  std::vector<GreyWeights> all;
  if (fit && std::all_of(fit->begin(), fit->end() - 1,
                         [](double weight) { return std::abs(weight) <= kMaxWeight; })) {
    std::copy_n(fit->begin(), 3, all.emplace_back().rgb.begin());
  }
  for (const GreyPreset& preset : kGreyPresets) all.push_back(preset.weights);
  return all;
}

/// The chain's result, with a grey that `add` makes of the three weighted colours.
template <class Adder>
Image with_grey(const Evidence& evidence, const GreyWeights& weights, Adder add) {
  return evidence.with_stage(Stage::kGrey, [&](const Image& image) {
    return drawn(image.size(), [&](int x, int y) {
      const Rgba p = image(x, y);
      const auto term = [&](u8 colour, std::size_t c) {
        return weights.rgb[c] * static_cast<float>(colour);
      };
      const auto grey = static_cast<u8>(add(term(p.r, 0), term(p.g, 1), term(p.b, 2)));
      return Rgba{grey, grey, grey, p.a};
    });
  });
}

bool fits_plainly(const Evidence& evidence, const GreyWeights& weights) {
  Settings other = evidence.settings();
  other.weights = weights;
  return evidence.fits(evidence.filtered(other));
}

/// Where a sum lies just at 256, 255 and 0 are neighbours.
bool fits_wrapped(const Evidence& evidence, const GreyWeights& weights) {
  if (weights.principal) return false;
  const Image made = with_grey(
      evidence, weights, [](float r, float g, float b) { return static_cast<int>(r + g + b); });
  const auto near = [&](u8 a, u8 b) {
    return std::abs(static_cast<std::int8_t>(a - b)) <= evidence.slack();
  };
  for (int y = 0; y < made.height(); ++y) {
    if (!std::ranges::equal(evidence.result().row(y), made.row(y), [&](Rgba got, Rgba p) {
          return p.a == 0 || (near(got.r, p.r) && near(got.g, p.g) && near(got.b, p.b));
        })) {
      return false;
    }
  }
  return true;
}

bool fits_wrapped_mean(const Evidence& evidence) {
  return evidence.fits(with_grey(evidence, {{1, 1, 1}}, [](float r, float g, float b) {
    return static_cast<int>(r + g + b) % 256 / 3;
  }));
}

bool fits_truncated_terms(const Evidence& evidence, const GreyWeights& weights) {
  return !weights.principal &&
         evidence.fits(with_grey(evidence, weights, [](float r, float g, float b) {
           return std::clamp(static_cast<int>(r) + static_cast<int>(g) + static_cast<int>(b), 0,
                             255);
         }));
}

bool alike(const GreyWeights& a, const GreyWeights& b) {
  return std::ranges::equal(a.rgb, b.rgb,
                            [](float x, float y) { return std::abs(x - y) < 0.002F; });
}

std::string words_for(const GreyWeights& weights) {
  if (weights.principal) return "the principal axis";
  for (const GreyPreset& preset : kGreyPresets) {
    if (!preset.weights.principal && alike(weights, preset.weights)) {
      return fmt::format("{:.4g} ({})", fmt::join(preset.weights.rgb, ", "), preset.name);
    }
  }
  std::array<float, 3> rounded = weights.rgb;
  for (float& weight : rounded) weight = (std::round(weight * 1000) / 1000) + 0.F;
  return fmt::format("{:.4g}", fmt::join(rounded, ", "));
}

}  // namespace

Sentence explain_by_truncated_terms(const Evidence& evidence) {
  const Settings& given = evidence.settings();
  if (!given.grey || !fits_truncated_terms(evidence, given.weights)) return {};
  return "each colour's share of the grey was truncated before it was added: add up first, and "
         "convert once";
}

Sentence explain_by_wrapped_grey(const Evidence& evidence) {
  const Settings& given = evidence.settings();
  if (!given.grey) return {};
  if (given.weights.mean && fits_wrapped_mean(evidence)) {
    return "a sum was kept in 8 bits, and wrapped around at 256: add up in an int";
  }
  const auto [r, g, b] = given.weights.rgb;
  const bool can_wrap = std::min({r, g, b}) < 0 || r + g + b > 1.001F;
  if (!can_wrap || !fits_wrapped(evidence, given.weights)) return {};
  return "a grey outside 0 to 255 was kept in 8 bits, and wrapped around: clamp it first";
}

Sentence explain_by_weights(const Evidence& evidence) {
  const Settings& given = evidence.settings();
  if (!given.grey) return {};
  const auto first_of = [&](const std::optional<Fit>& fit, const auto& fits,
                            const char* more) -> Sentence {
    for (const GreyWeights& weights : candidates(fit)) {
      if (alike(weights, given.weights) || !fits(evidence, weights)) continue;
      return fmt::format("the grey's weights are about {}, not {}{}", words_for(weights),
                         words_for(given.weights), more);
    }
    return {};
  };
  const std::vector pairs = sampled_pairs(evidence);
  const std::optional<Fit> fit = plain_fit(pairs);
  Sentence found = first_of(fit, fits_plainly, "");
  if (!found) found = first_of(fit, fits_truncated_terms, ", and each share was truncated");
  if (!found) {
    found =
        first_of(wrapped_fit(pairs), fits_wrapped, ", and greys outside 0 to 255 wrapped around");
  }
  return found;
}

}  // namespace gridlens
