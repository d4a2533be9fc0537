// The built-in pictures, which are computed rather than stored.
#pragma once

#include <array>
#include <filesystem>
#include <string_view>

#include "gpu/core/image.hpp"

namespace gridlens {

Image paint_balloons(Size size);
Image paint_chart(Size size);

struct Sample {
  const char* name;
  const char* title;
  Size size;
  Image (*paint)(Size);
};

/// The first is the default.
inline constexpr std::array kSamples{
    Sample{"sample:balloons", "Balloons", {1920, 1080}, paint_balloons},
    Sample{"sample:chart", "Test chart", {1000, 750}, paint_chart},
    Sample{"sample:4k", "Balloons, 4K", {3840, 2160}, paint_balloons},
    Sample{"sample:8k", "Balloons, 8K", {7680, 4320}, paint_balloons},
};

inline bool is_sample(std::string_view name) { return name.starts_with("sample:"); }

/// What a picture's results are named after: its path, or a sample's name without "sample:".
inline std::filesystem::path naming_path(std::string_view name) {
  return is_sample(name) ? name.substr(name.find(':') + 1) : name;
}

/// Throws an Error that lists the samples, if there is no such one.
Image make_sample(std::string_view name);

}  // namespace gridlens
