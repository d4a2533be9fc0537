#include "app/io/samples/samples.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "gpu/core/support/parse.hpp"

namespace gridlens {
namespace {

Rgba grey(int level) {
  const auto byte = static_cast<u8>(level);
  return {byte, byte, byte, 255};
}

Rgba colour_bar(int bar) {
  constexpr std::array<unsigned, 8> kOrder{7, 3, 6, 2, 5, 1, 4, 0};  // By falling luminance.
  const unsigned bits = kOrder.at(static_cast<std::size_t>(bar));
  const auto channel = [&](unsigned bit) { return static_cast<u8>((bits & bit) != 0 ? 255 : 0); };
  return {channel(1), channel(2), channel(4), 255};
}

/// The three large patterns: a zone plate, a star of spokes, and lone dots that show a blur's
/// window. (x, y) is from the pattern's centre.
Rgba large_pattern(int index, int x, int y, int radius) {
  const double distance = std::hypot(x, y);
  if (index == 2) return grey(x % 50 == 0 && y % 50 == 0 ? 255 : 0);
  if (distance > radius) return grey(128);
  if (index == 1) return grey(std::sin(24 * std::atan2(y, x)) > 0 ? 255 : 0);
  const double phase = std::numbers::pi * distance * distance / (2 * radius);
  return grey(static_cast<int>(std::lround(127.5 + (127.5 * std::cos(phase)))));
}

/// From the top: colour bars, ramps, the large patterns, checks and stripes of 1 to 16 pixels.
Rgba chart_pixel(int x, int y, Size size) {
  const int band = size.height / 10;
  const auto ramp = static_cast<u8>(x * 256 / size.width);
  if (y < 2 * band) return colour_bar(x * 8 / size.width);
  if (y < 3 * band) return grey(ramp);
  if (y < 4 * band) {
    const Rgba primary =
        colour_bar(std::array{5, 3, 6}.at(static_cast<std::size_t>(y % band * 3 / band)));
    return {std::min(primary.r, ramp), std::min(primary.g, ramp), std::min(primary.b, ramp), 255};
  }
  if (y < 8 * band) {
    const int index = x * 3 / size.width;
    return large_pattern(index, x - (((2 * index) + 1) * size.width / 6), y - (6 * band),
                         (2 * band) - 8);
  }
  const int period = 1 << (x * 5 / size.width);
  return grey(((x / period) + (y < 9 * band ? y / period : 0)) % 2 * 255);
}

}  // namespace

Image paint_chart(Size size) {
  Image image(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) image(x, y) = chart_pixel(x, y, size);
  }
  return image;
}

const Sample& find_sample(std::string_view name) {
  std::array<const char*, kSamplePictures.size()> names{};
  std::ranges::transform(kSamplePictures, names.begin(), &Sample::name);
  return kSamplePictures.at(parse_choice(name, names));
}

}  // namespace gridlens
