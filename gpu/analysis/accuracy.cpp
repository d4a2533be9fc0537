#include "gpu/analysis/accuracy.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "gpu/core/support/error.hpp"

namespace gridlens {
namespace {

/// Compares single values.
struct Ruler {
  Format format;  ///< The result's.
  bool light;     ///< The reference's.
  ErrorUnit unit;

  [[nodiscard]] int least_exponent() const { return format == Format::kHalf ? -14 : -126; }

  [[nodiscard]] double difference(double value, double exact, bool colour) const {
    const auto code = [&](double v) { return 255 * (light && colour ? light_to_srgb(v) : v); };
    if (!is_float(format)) return value - std::clamp(code(exact), 0., 255.);
    if (unit == ErrorUnit::kCodes) return code(value) - code(exact);
    const int bits = format == Format::kHalf ? 10 : 23;
    return std::ldexp(value - exact, bits - std::max(std::ilogb(exact), least_exponent()));
  }

  [[nodiscard]] std::optional<Oddity> oddity(Colour c) const {
    const std::array parts{c[0], c[1], c[2], c[3]};
    const auto any = [&](auto test) { return std::ranges::any_of(parts, test); };
    if (any([](float v) { return std::isnan(v); })) return Oddity::kNan;
    if (any([](float v) { return std::isinf(v); })) return Oddity::kInfinity;
    const float normal = format == Format::kHalf ? 0x1p-14F : std::numeric_limits<float>::min();
    if (any([&](float v) { return v != 0 && std::abs(v) < normal; })) return Oddity::kDenormal;
    return std::nullopt;
  }
};

struct Tally {
  double largest = 0, sum = 0, signed_sum = 0;
  i64 values = 0, unmatched = 0;

  /// Returns the pixel's worst difference.
  double add(const Ruler& ruler, Colour pixel, const Pixel64& exact, int channels) {
    double worst = 0;
    bool matches = true;
    for (int c = 0; c < channels; ++c) {
      const double wanted = exact[static_cast<std::size_t>(c)];
      if (!std::isfinite(pixel[c]) || !std::isfinite(wanted)) {
        const bool same = pixel[c] == wanted || (std::isnan(pixel[c]) && std::isnan(wanted));
        matches = matches && (same || !is_float(ruler.format));
        continue;
      }
      const double difference = ruler.difference(pixel[c], wanted, c < 3);
      worst = std::max(worst, std::abs(difference));
      sum += std::abs(difference);
      signed_sum += difference;
      ++values;
    }
    largest = std::max(largest, worst);
    unmatched += matches ? 0 : 1;
    return worst;
  }
};

void paint(Errors& errors, const Image& result, const Ruler& ruler) {
  std::array<Rgba, 256> colours{};
  for (std::size_t i = 0; i < colours.size(); ++i) colours[i] = heat(static_cast<double>(i) / 255);
  const double scale = errors.largest > 0 ? 1 / errors.largest : 0;
  errors.map.reshape(errors.size);
  auto next = errors.by_pixel.begin();
  for (int y = 0; y < result.height(); ++y) {
    for (int x = 0; x < result.width(); ++x) {
      const double position = std::min(*next++ * scale, 1 - 1e-9);
      ++errors.histogram[static_cast<std::size_t>(position * Errors::kBins)];
      errors.map(x, y) = colours[static_cast<std::size_t>(position * 256)];
      const auto kind = result.deep() ? ruler.oddity(result.floats()(x, y)) : std::nullopt;
      if (!kind) continue;
      const auto index = static_cast<std::size_t>(*kind);
      errors.map(x, y) = kOddityColours[index];
      if (std::cmp_less(errors.odd[index]++, Errors::kMostListed)) {
        errors.listed.push_back({{x, y}, *kind});
      }
    }
  }
}

}  // namespace

Rgba heat(double position) {
  constexpr std::array kStops{Rgba{8, 6, 20, 255}, Rgba{88, 22, 112, 255}, Rgba{188, 56, 84, 255},
                              Rgba{248, 142, 12, 255}, Rgba{250, 235, 110, 255}};
  const double scaled = std::clamp(position, 0., 1.) * (kStops.size() - 1);
  const auto index = std::min(static_cast<std::size_t>(scaled), kStops.size() - 2);
  const auto mix = [&](u8 Rgba::* channel) {
    return static_cast<u8>(std::lround(std::lerp(kStops[index].*channel, kStops[index + 1].*channel,
                                                 scaled - static_cast<double>(index))));
  };
  return {mix(&Rgba::r), mix(&Rgba::g), mix(&Rgba::b), 255};
}

void require_measurable(Size source, const Settings& settings) {
  if (settings.steps.largest_area(source) > kMostMeasuredPixels) {
    throw Error("a picture of more than 40 megapixels is too large to measure");
  }
}

Errors measure_errors(const Image& source, const Settings& settings, const Image& result,
                      ErrorUnit unit, const std::stop_token& stop) {
  require_measurable(source.size(), settings);
  const Image64 exact = float64_result(source, settings, stop);
  const Ruler ruler{result.deep() ? settings.format(source.samples()) : Format::kRgba, exact.light,
                    unit};
  const int channels = describe(result).opaque ? 3 : 4;
  Errors errors;
  if (stop.stop_requested()) return errors;
  errors.unit = unit;
  errors.size = exact.size;
  errors.by_pixel.resize(exact.pixels.size());
  std::vector<Tally> rows(static_cast<std::size_t>(result.height()));
  tbb::parallel_for(0, result.height(), [&](int y) {
    Tally tally;
    for (int x = 0; x < result.width() && !stop.stop_requested(); ++x) {
      const Colour pixel = result.deep() ? result.floats()(x, y) : unpacked(result(x, y));
      errors.by_pixel[exact.index(x, y)] =
          static_cast<float>(tally.add(ruler, pixel, exact(x, y), channels));
    }
    rows[static_cast<std::size_t>(y)] = tally;
  });
  double values = 0;
  for (const Tally& row : rows) {
    errors.largest = std::max(errors.largest, row.largest);
    errors.mean += row.sum;
    errors.bias += row.signed_sum;
    errors.unmatched += row.unmatched;
    values += static_cast<double>(row.values);
  }
  errors.mean /= std::max(values, 1.);
  errors.bias /= std::max(values, 1.);
  // Less than this is the reference's own rounding.
  if (!result.deep() && errors.largest < 1e-9) errors.largest = errors.mean = errors.bias = 0;
  paint(errors, result, ruler);
  return errors;
}

double psnr(const Image& a, const Image& b) {
  std::atomic<i64> squares = 0;
  tbb::parallel_for(0, a.height(), [&](int y) {
    i64 sum = 0;
    for (int x = 0; x < a.width(); ++x) {
      const Colour d = unpacked(a(x, y)) - unpacked(b(x, y));
      sum += static_cast<int>((d[0] * d[0]) + (d[1] * d[1]) + (d[2] * d[2]));
    }
    squares += sum;
  });
  return 10 * std::log10(255. * 255 * 3 * static_cast<double>(a.size().area()) /
                         static_cast<double>(squares));
}

}  // namespace gridlens
