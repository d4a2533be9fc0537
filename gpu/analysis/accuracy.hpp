// How far a result is from the float64 one.
#pragma once

#include <array>
#include <vector>

#include <stop_token>
#include "gpu/core/reference.hpp"

namespace gridlens {

/// Codes are 255ths of white on sRGB's curve. An ULP is the gap between neighbouring values of the
/// working precision, at the float64 value; at 8 bits that is a code.
enum class ErrorUnit : u8 { kCodes, kUlps };
inline constexpr std::array kErrorUnitNames{"codes", "ulps"};

/// The most pixels that are measured: with its reference, each takes about 100 bytes.
constexpr i64 kMostMeasuredPixels = 40'000'000;

enum class Oddity : u8 { kNan, kInfinity, kDenormal };
inline constexpr std::array kOddityColours{Rgba{255, 255, 255, 255}, Rgba{0, 220, 160, 255},
                                           Rgba{86, 180, 233, 255}};

struct OddPixel {
  Index place;
  Oddity kind;
};

struct Errors {
  static constexpr std::size_t kBins = 48;
  static constexpr std::size_t kMostListed = 200;

  [[nodiscard]] float at(Index place) const {
    return by_pixel[static_cast<std::size_t>((i64{place.y} * size.width) + place.x)];
  }

  ErrorUnit unit = ErrorUnit::kCodes;
  Size size;
  std::vector<float> by_pixel;  ///< Of each one's worst channel.
  // Of the channels that are finite in both; alpha's only where the picture has any.
  double largest = 0;
  double mean = 0;
  double bias = 0;                     ///< The mean with its sign.
  std::array<i64, kBins> histogram{};  ///< Of the pixels, from 0 to the largest.
  std::array<i64, 3> odd{};            ///< The result's pixels of each Oddity.
  std::vector<OddPixel> listed;        ///< The first of each kind.
  i64 unmatched = 0;                   ///< Pixels with a NaN or an infinity that the other lacks.
  Image map;                           ///< The heat map, with the odd pixels in their own colours.
};

/// From black at 0, through purple and orange, to pale yellow at 1.
Rgba heat(double position);

/// Throws an Error if the chain has more than kMostMeasuredPixels anywhere.
void require_measurable(Size source, const Settings& settings);

/// `result` is what the settings make of `source`, with its floats if it has any.
Errors measure_errors(const Image& source, const Settings& settings, const Image& result,
                      ErrorUnit unit, const std::stop_token& stop = {});

/// Of the 8-bit colours, in decibels; infinite if they are equal.
double psnr(const Image& a, const Image& b);

}  // namespace gridlens
