// The built-in pictures, which are computed rather than stored.
#pragma once

#include <array>
#include <filesystem>
#include <string_view>

#include "gpu/core/pixels/image.hpp"

namespace gridlens {

Image paint_balloons(Size size);
Image paint_chart(Size size);
Image paint_sky(Size size);
Image paint_meadow(Size size);
/// Floats: r = x / width, g = y / height, b = 0.5.
Image paint_gradient(Size size);
/// Floats, with a NaN, both infinities, 1e30 and denormals.
Image paint_specials(Size size);
/// A one-pixel checkerboard between the greys 128 and 188.
Image paint_checks(Size size);
/// `turn` goes from 0 to 1 through the animation.
Image paint_orbit(Size size, float turn);

struct Sample {
  const char* name;
  const char* title;
  Size size;
  Image (*paint)(Size);
  Image (*animate)(Size, float) = nullptr;  ///< In place of `paint`.

  static constexpr int kFrames = 75;
  static constexpr int kDelayMs = 40;
};

/// The first is the default.
inline constexpr std::array kSamplePictures{
    Sample{"sample:balloons", "Balloons", {1920, 1080}, paint_balloons},
    Sample{"sample:chart", "Test chart", {1000, 750}, paint_chart},
    Sample{"sample:4k", "Balloons, 4K", {3840, 2160}, paint_balloons},
    Sample{"sample:8k", "Balloons, 8K", {7680, 4320}, paint_balloons},
    Sample{"sample:sky", "Clear sky, 4K", {3840, 2160}, paint_sky},
    Sample{"sample:meadow", "Meadow, 4K", {3840, 2160}, paint_meadow},
    Sample{"sample:gradient", "Gradient, in floats", {512, 512}, paint_gradient},
    Sample{"sample:specials", "NaN, infinities and denormals", {128, 80}, paint_specials},
    Sample{"sample:checks", "One-pixel checks", {384, 256}, paint_checks},
    Sample{"sample:orbit", "Orbit, animated", {480, 360}, nullptr, paint_orbit},
};

/// What the default sample opens with, when nothing else is asked for.
inline constexpr const char* kDemonstration = "--blur 5";

inline bool is_sample(std::string_view name) { return name.starts_with("sample:"); }

/// What a picture's results are named after: its path, a sample's name without "sample:", or
/// "piped" for standard input.
inline std::filesystem::path naming_path(std::string_view name) {
  if (name == "-") return "piped";
  return is_sample(name) ? name.substr(name.find(':') + 1) : name;
}

/// Throws an Error that lists the samples, if there is no such one.
const Sample& find_sample(std::string_view name);

}  // namespace gridlens
