#include "gpu/core/reference.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "gpu/core/float64.hpp"

namespace gridlens {
namespace {

/// Quotients of these sizes are never close enough to a step for a double to land on it wrongly.
u8 rounded(double value, Rounding rounding) {
  switch (rounding) {
    case Rounding::kNearest: value = std::nearbyint(value); break;
    case Rounding::kZero: value = std::trunc(value); break;
    case Rounding::kUp: value = std::ceil(value); break;
    case Rounding::kDown: value = std::floor(value); break;
  }
  return static_cast<u8>(std::clamp(value, 0., 255.));
}

struct Mean {
  double r = 0, g = 0, b = 0, a = 0, count = 0;

  void add(Rgba pixel) {
    r += pixel.r * pixel.a;
    g += pixel.g * pixel.a;
    b += pixel.b * pixel.a;
    a += pixel.a;
    count += 1;
  }
  [[nodiscard]] Rgba result(Rounding mode) const {
    if (a == 0) return {0, 0, 0, 0};
    return {rounded(r / a, mode), rounded(g / a, mode), rounded(b / a, mode),
            rounded(a / count, mode)};
  }
};

}  // namespace

Reference::Reference(const Image& source, const Settings& settings)
    : source_(&source), settings_(settings), opaque_(describe(source).opaque) {}

Rgba Reference::pointwise(int x, int y) const {
  Rgba p = (*source_)(x, y);
  if (!settings_.channels[0]) p.r = 0;
  if (!settings_.channels[1]) p.g = 0;
  if (!settings_.channels[2]) p.b = 0;
  if (!settings_.grey) return p;
  const auto& [w, mean, principal] = settings_.weights;
  const float weighted = (static_cast<float>(p.r) * w[0]) + (static_cast<float>(p.g) * w[1]) +
                         (static_cast<float>(p.b) * w[2]);
  const u8 grey = rounded(mean ? (p.r + p.g + p.b) / 3. : weighted, settings_.rounding);
  return {grey, grey, grey, p.a};
}

Rgba Reference::blurred(int x, int y) const {
  if (!settings_.blur) return pointwise(x, y);
  const View<const Rgba> in = source_->view();
  const int radius = settings_.radius;
  Mean mean;
  for (int dy = -radius; dy <= radius; ++dy) {
    const int row = folded(y + dy, in.height, settings_.border);
    for (int dx = -radius; dx <= radius; ++dx) {
      const int column = folded(x + dx, in.width, settings_.border);
      if (in.contains(column, row)) {
        mean.add(pointwise(column, row));
      } else if (settings_.border == Border::kZero) {
        mean.add(opaque_ ? Rgba{0, 0, 0, 255} : Rgba{0, 0, 0, 0});
      } else if (settings_.border == Border::kKeep) {
        return pointwise(x, y);
      }
    }
  }
  return mean.result(settings_.rounding);
}

Rgba Reference::pooled(int x, int y) const {
  if (!settings_.pool) return blurred(x, y);
  const int cell = settings_.cell;
  Mean mean;
  for (int row = y * cell; row < std::min((y + 1) * cell, source_->height()); ++row) {
    for (int column = x * cell; column < std::min((x + 1) * cell, source_->width()); ++column) {
      mean.add(blurred(column, row));
    }
  }
  return mean.result(settings_.rounding);
}

Rgba Reference::at(int x, int y) const {
  if (settings_.transpose) std::swap(x, y);
  return pooled(x, y);
}

Image Reference::image() const {
  Image result(settings_.result_size(source_->size()));
  for (int y = 0; y < result.height(); ++y) {
    for (int x = 0; x < result.width(); ++x) result(x, y) = at(x, y);
  }
  return result;
}

bool Reference::agrees_with(const Image& result, i64 reads) const {
  if (result.size() != settings_.result_size(source_->size())) return false;
  const i64 side =
      i64{settings_.blur ? (2 * settings_.radius) + 1 : 1} * (settings_.pool ? settings_.cell : 1);
  const i64 samples = std::min(reads / (side * side), result.size().area());
  std::minstd_rand random(static_cast<u32>(result.size().area()));
  const auto pick = [&](int length, i64 sample, i64 corner_bit) {
    if (sample < 4) return (sample & corner_bit) != 0 ? length - 1 : 0;
    return std::uniform_int_distribution(0, length - 1)(random);
  };
  for (i64 sample = 0; sample < samples; ++sample) {
    const int x = pick(result.width(), sample, 1);
    const int y = pick(result.height(), sample, 2);
    if (result(x, y) != at(x, y)) return false;
  }
  return true;
}

}  // namespace gridlens
