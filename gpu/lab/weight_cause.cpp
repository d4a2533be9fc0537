// Finds the weights that a grey was made with, by least squares.
#include <fmt/format.h>

#include <cmath>

#include "gpu/lab/evidence.hpp"

namespace gridlens {
namespace {

/// Three weights and an offset, which takes up a truncation's bias.
constexpr std::size_t kUnknowns = 4;
using Equations = std::array<std::array<double, kUnknowns + 1>, kUnknowns>;

/// Blur and pool are linear, so the result is a sum of the chain's results for each channel alone.
Equations normal_equations(const Evidence& evidence) {
  std::array<Image, 3> parts;
  for (std::size_t c = 0; c < parts.size(); ++c) {
    Settings alone = evidence.settings();
    alone.weights = {};
    alone.weights.rgb[c] = 1;
    parts[c] = evidence.filtered(alone);
  }
  Equations equations{};
  const i64 area = evidence.result().size().area();
  for (i64 i = 0; i < area; i += 1 + (area >> 18)) {
    const u8 grey = nth(evidence.result(), i).g;
    if (grey == 0 || grey == 255 || nth(parts[0], i).a == 0) continue;  // It may be clamped.
    const std::array row{1. * nth(parts[0], i).g, 1. * nth(parts[1], i).g, 1. * nth(parts[2], i).g,
                         1., 1. * grey};
    for (std::size_t j = 0; j < kUnknowns; ++j) {
      for (std::size_t k = 0; k <= kUnknowns; ++k) equations[j][k] += row[j] * row[k];
    }
  }
  return equations;
}

/// Nothing if the picture has too few colours to tell.
std::optional<GreyWeights> fitted_weights(const Evidence& evidence) {
  Equations equations = normal_equations(evidence);
  const Equations first = equations;
  for (std::size_t j = 0; j < kUnknowns; ++j) {
    if (equations[j][j] <= 1e-9 * first[j][j]) return std::nullopt;
    for (std::size_t other = 0; other < kUnknowns; ++other) {
      const double factor = other == j ? 0 : equations[other][j] / equations[j][j];
      for (std::size_t k = 0; k <= kUnknowns; ++k) equations[other][k] -= factor * equations[j][k];
    }
  }
  GreyWeights weights;
  for (std::size_t c = 0; c < 3; ++c) {
    weights.rgb[c] = static_cast<float>(equations[c][kUnknowns] / equations[c][c]);
    if (std::abs(weights.rgb[c]) > kMaxWeight) return std::nullopt;
  }
  return weights;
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

std::optional<std::string> explain_by_weights(const Evidence& evidence) {
  const Settings& given = evidence.settings();
  if (!given.grey) return {};
  std::vector<GreyWeights> candidates;
  if (const auto fitted = fitted_weights(evidence)) candidates.push_back(*fitted);
  for (const GreyPreset& preset : kGreyPresets) candidates.push_back(preset.weights);
  Settings other = given;
  for (const GreyWeights& weights : candidates) {
    other.weights = weights;
    if (!alike(weights, given.weights) && evidence.fits(evidence.filtered(other))) {
      return fmt::format("the grey's weights are about {}, not {}", words_for(weights),
                         words_for(given.weights));
    }
  }
  return {};
}

}  // namespace gridlens
