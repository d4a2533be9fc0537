#include "app/lab/diagnosis/grey_fit.hpp"

#include <cmath>
#include <numeric>

namespace gridlens {
namespace {

using Row = GreyFit::Row;
constexpr std::size_t kUnknowns = GreyFit::kUnknowns;

struct Solution {
  std::array<double, kUnknowns> values{};
  /// In codes squared: the least that a colour varies beyond what those before it account for.
  double freedom = 0;
};

class LeastSquares {
 public:
  void add(const Row& row) {
    for (std::size_t j = 0; j < kUnknowns; ++j) {
      for (std::size_t k = 0; k <= kUnknowns; ++k) sums_[j][k] += row[j] * row[k];
    }
  }

  /// Where many weights are as good, it gives the smallest.
  [[nodiscard]] Solution solve() const {
    const double count = std::max(sums_[0][0], 1.);
    std::array equations = sums_;
    for (std::size_t j = 0; j < kUnknowns; ++j) equations[j][j] += 1e-6 * count;
    for (std::size_t j = 0; j < kUnknowns; ++j) {
      for (std::size_t other = 0; other < kUnknowns; ++other) {
        const double factor = other == j ? 0 : equations[other][j] / equations[j][j];
        for (std::size_t k = 0; k <= kUnknowns; ++k) {
          equations[other][k] -= factor * equations[j][k];
        }
      }
    }
    Solution found{{}, std::min({equations[1][1], equations[2][2], equations[3][3]}) / count};
    for (std::size_t j = 0; j < kUnknowns; ++j) {
      found.values[j] = equations[j][kUnknowns] / equations[j][j];
    }
    return found;
  }

 private:
  std::array<Row, kUnknowns> sums_{};
};

GreyWeights weights_of(const Solution& solution) {
  constexpr double kMost = 1000;
  GreyWeights weights;
  for (std::size_t c = 0; c < weights.rgb.size(); ++c) {
    weights.rgb[c] = static_cast<float>(std::clamp(solution.values[c + 1], -kMost, kMost));
  }
  return weights;
}

}  // namespace

/// Blur and pool are linear, so the result is a sum of the chain's results for each channel alone.
GreyFit::GreyFit(const Evidence& evidence) {
  std::array<Image, 3> parts;
  for (std::size_t c = 0; c < parts.size(); ++c) {
    GreyWeights alone;
    alone.rgb[c] = 1;
    parts[c] = evidence.filtered(evidence.with(alone));
  }
  const auto row_at = [&](i64 i) -> std::optional<Row> {
    const u8 grey = nth(evidence.result(), i).g;
    if (grey == 0 || grey == 255 || nth(parts[0], i).a == 0) return {};  // It may be clamped.
    return Row{1., 1. * nth(parts[0], i).g, 1. * nth(parts[1], i).g, 1. * nth(parts[2], i).g,
               1. * grey};
  };
  LeastSquares squares;
  const i64 area = evidence.result().size().area();
  for (i64 i = 0; i < area; i += 1 + (area >> 17)) {
    if (const auto row = row_at(i)) {
      neighbours_.push_back({*row, row_at((i + 1) % area).value_or(*row)});
      squares.add(*row);
    }
  }
  const Solution solution = squares.solve();
  plain_ = weights_of(solution);
  telling_ = solution.freedom >= 2;  // Rounding alone gives a tinted picture about 0.1.
}

/// A small step between neighbours survives the wrapping, and gives weights that are near enough
/// to tell how often each grey has wrapped. The larger the weights, the smaller the step must be.
std::vector<GreyWeights> GreyFit::wrapped() const {
  std::vector<GreyWeights> found;
  for (const double small : {40., 20., 8., 1.}) {
    LeastSquares steps;
    for (const auto& [row, next] : neighbours_) {
      const Row step{1, next[1] - row[1], next[2] - row[2], next[3] - row[3],
                     std::remainder(next.back() - row.back(), 256)};
      if (std::max({std::abs(step[1]), std::abs(step[2]), std::abs(step[3])}) <= small) {
        steps.add(step);
      }
    }
    const std::array rough = steps.solve().values;
    LeastSquares squares;
    for (const auto& pair : neighbours_) {
      Row row = pair.front();
      const double expected = std::inner_product(rough.begin(), rough.end(), row.begin(), 0.);
      row.back() = expected + std::remainder(row.back() - expected, 256);
      squares.add(row);
    }
    found.push_back(weights_of(squares.solve()));
  }
  return found;
}

}  // namespace gridlens
