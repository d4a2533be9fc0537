#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "gpu/filters/grey/grey.hpp"
#include "gpu/filters/grey/reference.hpp"

namespace gridlens::filters::grey {
namespace {

using Triple = std::array<double, 3>;
using Matrix = std::array<Triple, 3>;

/// By Jacobi's rotations, each of which clears one element off the diagonal.
Triple largest_eigenvector(Matrix m) {
  Matrix vectors{Triple{1, 0, 0}, Triple{0, 1, 0}, Triple{0, 0, 1}};
  for (std::size_t turn = 0; turn < 60; ++turn) {
    const std::size_t p = turn % 3;
    const std::size_t q = (turn + 1) % 3;
    if (m[p][q] == 0) continue;
    const double angle = std::atan(2 * m[p][q] / (m[p][p] - m[q][q])) / 2;
    const auto rotate = [c = std::cos(angle), s = std::sin(angle)](double& a, double& b) {
      std::tie(a, b) = std::pair((c * a) + (s * b), (c * b) - (s * a));
    };
    for (std::size_t i = 0; i < 3; ++i) rotate(m[p][i], m[q][i]);
    for (std::size_t i = 0; i < 3; ++i) rotate(m[i][p], m[i][q]);
    for (std::size_t i = 0; i < 3; ++i) rotate(vectors[p][i], vectors[q][i]);
  }
  std::size_t best = 0;
  for (std::size_t i = 1; i < 3; ++i) best = m[i][i] > m[best][best] ? i : best;
  Triple v = vectors[best];
  const std::array signs{v[0] + v[1] + v[2], v[0], v[1], v[2]};
  if (*std::ranges::find_if(signs, [](double s) { return std::abs(s) > 1e-9; }) < 0) {
    v = {-v[0], -v[1], -v[2]};
  }
  return v;
}

/// The weights of the principal axis, and then the offset.
Pixel64 principal_weights(const Image64& image) {
  const auto counts = [](const Pixel64& p) {
    return p[3] != 0 && std::isfinite(p[0] + p[1] + p[2]);
  };
  const auto first = std::ranges::find_if(image.pixels, counts);
  const Pixel64 origin = first == image.pixels.end() ? Pixel64{} : *first;
  Pixel64 sum{};
  Matrix scatter{};
  for (const Pixel64& p : image.pixels) {
    if (!counts(p)) continue;
    const Pixel64 d{p[0] - origin[0], p[1] - origin[1], p[2] - origin[2], 1};
    add_to(sum, d);
    for (std::size_t i = 0; i < 9; ++i) scatter[i / 3][i % 3] += d[i / 3] * d[i % 3];
  }
  const double count = std::max(sum[3], 1.);
  for (std::size_t i = 0; i < 9; ++i) scatter[i / 3][i % 3] -= sum[i / 3] * sum[i % 3] / count;
  Triple v{};
  v.fill(std::numbers::inv_sqrt3);
  if (scatter != Matrix{}) v = largest_eigenvector(scatter);
  Pixel64 weights{};
  for (std::size_t c = 0; c < 3; ++c) {
    weights[c] = v[c] / std::numbers::sqrt3;
    weights[3] += (origin[c] + (sum[c] / count)) * ((1. / 3) - weights[c]);
  }
  return weights;
}

}  // namespace

void reference(const Step& step, Reference& r) {
  const auto& given = step.as<Values>();
  const auto [red, green, blue] = given.rgb;
  const Pixel64 w = given.principal ? principal_weights(r.image) : Pixel64{red, green, blue, 0};
  r.change([&](int x, int y) {
    const Pixel64 p = r.image(x, y);
    const auto product = [&](std::size_t c) { return static_cast<float>(p[c]) * given.rgb[c]; };
    double value = std::inner_product(p.begin(), p.begin() + 3, w.begin(), w[3]);
    if (r.rounds && !given.principal) value = product(0) + product(1) + product(2);
    if (given.mean) value = (p[0] + p[1] + p[2]) / 3;
    if (r.bytes) value = std::clamp(value, 0., Reference::kWhite);
    return Pixel64{value, value, value, p[3]};
  });
}

}  // namespace gridlens::filters::grey
