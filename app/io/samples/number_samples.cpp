// The samples that are about floats, light and layers.
#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "app/io/samples/samples.hpp"

namespace gridlens {
namespace {

template <class ColourAt>
Image paint_light(Size size, const ColourAt& colour_at) {
  Image image(size);
  image.deepen(Samples::kLight);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      image.floats()(x, y) = with_alpha_of(colour_at(x, y), all(1));
    }
  }
  round_to_bytes(image);
  return image;
}

float fraction(int part, int whole) { return static_cast<float>(part) / static_cast<float>(whole); }

}  // namespace

Image paint_gradient(Size size) {
  return paint_light(size, [&](int x, int y) {
    return Colour{fraction(x, size.width), fraction(y, size.height), 0.5F};
  });
}

Image paint_specials(Size size) {
  using Limits = std::numeric_limits<float>;
  constexpr std::array kLone{Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity(), 1e30F};
  const int step = size.width / static_cast<int>(kLone.size());
  return paint_light(size, [&](int x, int y) {
    const int across = x % step;
    if (y == size.height / 4 && across == step / 2) {
      return all(kLone.at(static_cast<std::size_t>(x / step)));
    }
    // Patches that are normal in both types, denormal as halves, and so on down.
    constexpr std::array kFaint{1e-3F, 1e-6F, 1e-30F, 1e-40F};
    if (std::abs(y - (size.height * 3 / 4)) < step / 3 &&
        std::abs(across - (step / 2)) < step / 3) {
      return all(kFaint.at(static_cast<std::size_t>(x / step)));
    }
    return Colour{0.1F + (0.2F * fraction(x, size.width)), 0.2F,
                  0.1F + (0.3F * fraction(y, size.height))};
  });
}

Image paint_checks(Size size) {
  Image image(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const auto code = static_cast<u8>(
          std::array{128, (x + y) % 2 * 255, 188}.at(static_cast<std::size_t>(x * 3 / size.width)));
      image(x, y) = {code, code, code, 255};
    }
  }
  return image;
}

Image paint_orbit(Size size, float turn) {
  constexpr std::array kColours{Colour{230, 159, 0, 255}, Colour{86, 180, 233, 255},
                                Colour{0, 178, 130, 255}};
  Image image(size);
  const auto unit = static_cast<float>(size.height);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const float across = (static_cast<float>(x) - fraction(size.width, 2)) / unit;
      const float down = (static_cast<float>(y) / unit) - 0.5F;
      Colour colour =
          ((x / 20) + (y / 20)) % 2 == 0 ? Colour{34, 38, 52, 255} : Colour{52, 58, 76, 255};
      for (float ring = 0; const Colour ball : kColours) {
        const float angle = 2 * std::numbers::pi_v<float> * turn * (3 - ring);
        const float reach = 0.13F * ++ring;
        const float distance =
            std::hypot(across - (reach * std::cos(angle)), down - (reach * std::sin(angle)));
        colour += (ball - colour) * std::clamp((0.06F - distance) * unit, 0.F, 1.F);
      }
      image(x, y) = packed(colour);
    }
  }
  return image;
}

}  // namespace gridlens
