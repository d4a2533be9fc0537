#include "gpu/core/float64.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace gridlens {
namespace {

using Triple = std::array<double, 3>;
using Matrix = std::array<Triple, 3>;

void add(Pixel64& sum, const Pixel64& term, double weight = 1) {
  for (std::size_t c = 0; c < 4; ++c) sum[c] += term[c] * weight;
}

Pixel64 premultiplied(const Pixel64& p) {
  return p[3] == 0 ? Pixel64{} : Pixel64{p[0] * p[3], p[1] * p[3], p[2] * p[3], p[3]};
}

Pixel64 mean_of(const Pixel64& sum, double count) {
  if (sum[3] == 0) return {};
  return {sum[0] / sum[3], sum[1] / sum[3], sum[2] / sum[3], sum[3] / count};
}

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
    add(sum, d);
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

class Chain64 {
 public:
  Chain64(const Image& source, const Settings& settings, const std::stop_token& stop)
      : settings_(settings),
        samples_(source.samples()),
        outside_{0, 0, 0, describe(source).opaque ? 1. : 0.},
        stop_(stop),
        image_(source.size()) {
    read(source);
  }

  Image64 run() && {
    if (settings_.grey) grey();
    if (settings_.samples()) sample();
    if (settings_.blur) blur();
    if (settings_.pool) pool();
    if (settings_.transpose) {
      remake(image_.size.transposed(), [&](int x, int y) { return image_(y, x); });
    }
    return std::move(image_);
  }

 private:
  template <class Work>
  void for_each(int count, const Work& work) const {
    tbb::parallel_for(0, count, [&](int i) {
      if (!stop_.stop_requested()) work(i);
    });
  }

  template <class PixelAt>
  void fill(Image64& image, const PixelAt& pixel_at) const {
    for_each(image.size.height, [&](int y) {
      for (int x = 0; x < image.size.width; ++x) image(x, y) = pixel_at(x, y);
    });
  }

  template <class PixelAt>
  void remake(Size size, const PixelAt& pixel_at) {
    Image64 next(size);
    next.light = image_.light;
    fill(next, pixel_at);
    image_ = std::move(next);
  }

  void read(const Image& source) {
    const bool light = source.samples() == Samples::kLight;
    const bool floats = is_float(settings_.format(source.samples()));
    image_.light = floats && (light || settings_.linear);
    fill(image_, [&](int x, int y) {
      const Rgba bytes = source(x, y);
      Pixel64 p{bytes.r / 255., bytes.g / 255., bytes.b / 255., bytes.a / 255.};
      if (source.deep()) {
        const Colour c = source.floats()(x, y);
        p = {c[0], c[1], c[2], c[3]};
      }
      for (std::size_t c = 0; c < 3; ++c) {
        if (image_.light && !light) p[c] = srgb_to_light(p[c]);
        if (light && !floats) p[c] = p[c] > 0 ? light_to_srgb(std::min(p[c], 1.)) : 0;
        if (!settings_.channels[c]) p[c] = 0;
      }
      return p;
    });
  }

  void grey() {
    const GreyWeights& given = settings_.weights;
    Pixel64 w{given.rgb[0], given.rgb[1], given.rgb[2], 0};
    if (given.mean) w = {1. / 3, 1. / 3, 1. / 3, 0};
    if (given.principal) w = principal_weights(image_);
    // Only bytes have an end to their range.
    const bool clamps = !is_float(settings_.format(samples_));
    fill(image_, [&](int x, int y) {
      const Pixel64 p = image_(x, y);
      double value = std::inner_product(p.begin(), p.begin() + 3, w.begin(), w[3]);
      if (clamps) value = std::clamp(value, 0., 1.);
      return Pixel64{value, value, value, p[3]};
    });
  }

  [[nodiscard]] Pixel64 read_at(int x, int y, Border border) const {
    x = folded(x, image_.size.width, border);
    y = folded(y, image_.size.height, border);
    if (x >= 0 && x < image_.size.width && y >= 0 && y < image_.size.height) return image_(x, y);
    return border == Border::kZero ? outside_ : Pixel64{};
  }

  void sample() {
    const Size from = image_.size;
    const Size to = settings_.sampled_size(from);
    const bool addresses = settings_.border != Border::kShrink && settings_.border != Border::kKeep;
    const Border border = addresses ? settings_.border : Border::kClamp;
    const auto below = [](double u) { return static_cast<int>(std::floor(u)); };
    remake(to, [&](int x, int y) {
      const double u = ((x + 0.5) * from.width / to.width) - settings_.shift[0];
      const double v = ((y + 0.5) * from.height / to.height) - settings_.shift[1];
      if (settings_.sampler == Sampler::kNearest) return read_at(below(u), below(v), border);
      const Index corner{below(u - 0.5), below(v - 0.5)};
      const double a = u - 0.5 - corner.x;
      const double b = v - 0.5 - corner.y;
      Pixel64 sum{};
      for (const auto& [dx, dy] : {Index{0, 0}, Index{1, 0}, Index{0, 1}, Index{1, 1}}) {
        const double weight = (dx == 0 ? 1 - a : a) * (dy == 0 ? 1 - b : b);
        if (weight > 0) {
          add(sum, premultiplied(read_at(corner.x + dx, corner.y + dy, border)), weight);
        }
      }
      return mean_of(sum, 1);
    });
  }

  /// Replaces a line by its windows' sums, each made of sums of 1, 2, 4 and so on terms.
  void sum_line(Pixel64* line, int length, std::size_t stride, const Pixel64& outside) const {
    const int radius = settings_.radius;
    const auto at = [&](auto index) -> Pixel64& {
      return line[static_cast<std::size_t>(index) * stride];
    };
    std::vector<Pixel64> terms;
    for (int i = -radius; i < length + radius; ++i) {
      const int index = folded(i, length, settings_.border);
      terms.push_back(index >= 0 && index < length ? at(index) : outside);
    }
    std::vector<Pixel64> sums(static_cast<std::size_t>(length));
    const auto window = (2 * static_cast<std::size_t>(radius)) + 1;
    for (std::size_t span = 1, done = 0; span <= window; span *= 2) {
      if ((window & span) != 0) {
        for (std::size_t i = 0; i < sums.size(); ++i) add(sums[i], terms[i + done]);
        done += span;
      }
      for (std::size_t i = 0; i + span < terms.size(); ++i) add(terms[i], terms[i + span]);
    }
    for (std::size_t i = 0; i < sums.size(); ++i) at(i) = sums[i];
  }

  void blur() {
    const Size size = image_.size;
    const int radius = settings_.radius;
    const int side = (2 * radius) + 1;
    const Border border = settings_.border;
    const Image64 kept = border == Border::kKeep ? image_ : Image64({});
    fill(image_, [&](int x, int y) { return premultiplied(image_(x, y)); });
    const double alpha = border == Border::kZero ? outside_[3] : 0;
    for_each(size.height, [&](int y) { sum_line(&image_(0, y), size.width, 1, {0, 0, 0, alpha}); });
    for_each(size.width, [&](int x) {
      sum_line(&image_(x, 0), size.height, image_.index(0, 1), {0, 0, 0, alpha * side});
    });
    const auto inside = [&](int index, int length) {
      return std::min(index + radius, length - 1) - std::max(index - radius, 0) + 1;
    };
    fill(image_, [&](int x, int y) {
      const int count = inside(x, size.width) * inside(y, size.height);
      if (border == Border::kKeep && count < side * side) return kept(x, y);
      return mean_of(image_(x, y), border == Border::kShrink ? count : side * side);
    });
  }

  void pool() {
    const int cell = settings_.cell;
    remake(tiles_over(image_.size, {cell, cell}), [&](int x, int y) {
      Pixel64 sum{};
      int count = 0;
      for (int row = y * cell; row < std::min((y + 1) * cell, image_.size.height); ++row) {
        for (int column = x * cell; column < std::min((x + 1) * cell, image_.size.width);
             ++column) {
          add(sum, premultiplied(image_(column, row)));
          ++count;
        }
      }
      return mean_of(sum, count);
    });
  }

  Settings settings_;
  Samples samples_;
  Pixel64 outside_;
  std::stop_token stop_;
  Image64 image_;
};

}  // namespace

double srgb_to_light(double code) {
  return code <= 0.04045 ? code / 12.92 : std::pow((code + 0.055) / 1.055, 2.4);
}

double light_to_srgb(double light) {
  return light < 0.0031308 ? 12.92 * light : (1.055 * std::pow(light, 1 / 2.4)) - 0.055;
}

int folded(int index, int length, Border border) {
  if (index >= 0 && index < length) return index;
  const auto tile = static_cast<int>(std::floor(static_cast<double>(index) / length));
  const int within_tile = index - (tile * length);
  switch (border) {
    case Border::kClamp: return std::clamp(index, 0, length - 1);
    case Border::kRepeat: return within_tile;
    case Border::kMirror: return tile % 2 == 0 ? within_tile : length - 1 - within_tile;
    default: return index;
  }
}

Image64 float64_result(const Image& source, const Settings& settings, const std::stop_token& stop) {
  return Chain64(source, settings, stop).run();
}

}  // namespace gridlens
