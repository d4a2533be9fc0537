// The chain in doubles, with nothing rounded between stages. It shares no arithmetic with the back
// ends, and is what their error is measured from.
#pragma once

#include <array>
#include <vector>

#include <stop_token>
#include "gpu/core/pixels/image.hpp"
#include "gpu/core/settings.hpp"

namespace gridlens {

/// White and opaque are 1.
using Pixel64 = std::array<double, 4>;

struct Image64 {
  explicit Image64(Size extent) : size(extent), pixels(static_cast<std::size_t>(extent.area())) {}

  Pixel64& operator()(int x, int y) { return pixels[index(x, y)]; }
  const Pixel64& operator()(int x, int y) const { return pixels[index(x, y)]; }
  [[nodiscard]] std::size_t index(int x, int y) const {
    return static_cast<std::size_t>((i64{y} * size.width) + x);
  }

  Size size;
  std::vector<Pixel64> pixels;
  bool light = false;  ///< Whether it is linear light.
};

// sRGB's curve, continued past 0 and 1.
double srgb_to_light(double code);
double light_to_srgb(double light);

/// Every stage but BC1, with exact weights where the settings have the hardware's. Once a stop is
/// requested it soon returns, with pixels that mean nothing.
Image64 float64_result(const Image& source, const Settings& settings,
                       const std::stop_token& stop = {});

/// Moves an index onto the axis, where the border has a pixel for it.
int folded(int index, int length, Border border);

}  // namespace gridlens
