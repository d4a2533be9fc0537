#include "gpu/analysis/codes.hpp"
#include <algorithm>

namespace gridlens {
namespace {

/// Calls visit(codes) for up to side² pixels that are not clear.
template <class Visit>
void visit_sample(const Image& image, bool floats, int side, const Visit& visit) {
  const Size step = tiles_over(image.size(), {side, side});
  for (int y = 0; y < image.height(); y += step.height) {
    for (int x = 0; x < image.width(); x += step.width) {
      const Colour c =
          floats && image.deep() ? image.floats()(x, y) * 255.F : unpacked(image(x, y));
      if (c[3] != 0) visit(c);
    }
  }
}

}  // namespace

Histogram sampled_histogram(const Image& image, bool floats) {
  Histogram counts{};
  visit_sample(image, floats, 1024, [&](Colour c) {
    const Rgba codes = packed(whole_codes(c, 255, Rounding::kNearest));
    ++counts[0][codes.r];
    ++counts[1][codes.g];
    ++counts[2][codes.b];
  });
  return counts;
}

std::optional<std::array<float, 2>> sliver_of(const Image& image) {
  Colour least = all(255);
  Colour greatest = all(0);
  visit_sample(image, image.samples() == Samples::kCodes, 128, [&](Colour c) {
    least = c < least ? c : least;
    greatest = c > greatest ? c : greatest;
  });
  const std::array range{std::min({least[0], least[1], least[2]}),
                         std::max({greatest[0], greatest[1], greatest[2]})};
  const bool varies = greatest[0] > least[0] || greatest[1] > least[1] || greatest[2] > least[2];
  return varies && range[1] - range[0] <= 64 ? std::optional(range) : std::nullopt;
}

}  // namespace gridlens
