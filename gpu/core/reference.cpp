#include "gpu/core/reference.hpp"

#include <tbb/parallel_for.h>
#include <algorithm>
#include <cmath>

namespace gridlens {
namespace {

/// Quotients of these sizes are never close enough to a step for a double to land on it wrongly.
double rounded(double value, Rounding rounding) {
  switch (rounding) {
    case Rounding::kNearest: value = std::nearbyint(value); break;
    case Rounding::kZero: value = std::trunc(value); break;
    case Rounding::kUp: value = std::ceil(value); break;
    case Rounding::kDown: value = std::floor(value); break;
  }
  return std::clamp(value, 0., Reference::kWhite);
}

}  // namespace

void Reference::for_each(int count, const std::function<void(int)>& work) const {
  tbb::parallel_for(0, count, [&](int i) {
    if (!stop_.stop_requested()) work(i);
  });
}

void Reference::read(const Image& source, const Settings& settings) {
  const bool light = source.samples() == Samples::kLight && !rounds;
  opaque = describe(source).opaque;
  bytes = !is_float(settings.format(source.samples()));
  image.light = !bytes && (light || settings.linear);
  remake(source.size(), [&](int x, int y) {
    const bool floats = source.deep() && !rounds;
    const Colour given = floats ? source.floats()(x, y) : unpacked(source(x, y));
    Pixel64 p{};
    add_to(p, {given[0], given[1], given[2], given[3]}, floats ? kWhite : 1);
    for (double& c : std::span(p).first(3)) {
      if (image.light && !light) c = kWhite * srgb_to_light(c / kWhite);
      if (light && bytes) c = c > 0 ? kWhite * light_to_srgb(std::min(c / kWhite, 1.)) : 0;
    }
    return p;
  });
}

void Reference::run(const Group& group, Rounding rounding) {
  const Image64 given = group.region ? image : Image64({});
  border = group.border;
  for (const Step& step : group.steps) {
    if (!step.active()) continue;
    step.filter->reference(step, *this);
    if (step.filter->kind == Filter::Kind::kCodec && !group.region) opaque = true;
    if (!rounds) continue;
    // Weights that add up to 1 only nearly must not take a whole code to the one beside it.
    const double slack = step.traits().accuracy == Accuracy::kNear ? 1e-9 : 0;
    change([&](int x, int y) {
      Pixel64 p = image(x, y);
      for (double& c : p) {
        c = rounded(std::abs(c - std::rint(c)) < slack ? std::rint(c) : c, rounding);
      }
      return p;
    });
  }
  if (const auto& region = group.region) {
    change([&](int x, int y) { return region->contains(x, y) ? image(x, y) : given(x, y); });
  }
}

Image64 Reference::result(const Image& source, const Settings& settings, bool rounds,
                          const std::stop_token& stop) {
  Reference reference;
  reference.rounds = rounds;
  reference.stop_ = stop;
  reference.read(source, settings);
  for (const Group& group : settings.steps.groups()) reference.run(group, settings.rounding);
  return std::move(reference.image);
}

Pixel64 Reference::at(int x, int y, Border rule) const {
  x = folded(x, image.size.width, rule);
  y = folded(y, image.size.height, rule);
  return Region{{}, image.size}.contains(x, y) ? image(x, y) : outside();
}

Pixel64 linear_sample(const Reference& r, double u, double v) {
  const Index corner{static_cast<int>(std::floor(u - 0.5)), static_cast<int>(std::floor(v - 0.5))};
  const double a = u - 0.5 - corner.x;
  const double b = v - 0.5 - corner.y;
  Pixel64 sum{};
  for (const auto& [dx, dy] : {Index{0, 0}, Index{1, 0}, Index{0, 1}, Index{1, 1}}) {
    const double weight = (dx == 0 ? 1 - a : a) * (dy == 0 ? 1 - b : b);
    if (weight > 0) {
      add_to(sum, premultiplied(r.at(corner.x + dx, corner.y + dy, with_every_pixel(r.border))),
             weight);
    }
  }
  return mean_of(sum, 1);
}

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

Image exact_result(const Image& source, const Settings& settings) {
  const Image64 codes = Reference::result(source, settings, true, {});
  Image image(codes.size);
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      const auto code = [&](std::size_t c) { return static_cast<u8>(codes(x, y)[c]); };
      image(x, y) = {code(0), code(1), code(2), code(3)};
    }
  }
  return image;
}

Image64 float64_result(const Image& source, const Settings& settings, const std::stop_token& stop) {
  Image64 image = Reference::result(source, settings, false, stop);
  for (Pixel64& pixel : image.pixels) {
    for (double& c : pixel) c /= Reference::kWhite;
  }
  return image;
}

}  // namespace gridlens
