// Two pictures whose histograms are opposites: in one, neighbours share a grey, and in the other
// they hardly ever do.
#include <cmath>

#include "app/io/samples/samples.hpp"
#include "gpu/core/pixels/drawn.hpp"

namespace gridlens {
namespace {

/// From 0 to 1, and the same for the same place.
float noise(int x, int y) {
  u32 bits = (static_cast<u32>(x) * 0x9E3779B1U) ^ (static_cast<u32>(y) * 0x85EBCA77U);
  bits = (bits ^ (bits >> 15)) * 0x2C1B3C6DU;
  bits = (bits ^ (bits >> 12)) * 0x297A2D39U;
  return static_cast<float>(bits >> 8) * 0x1p-24F;
}

Rgba between(Rgba dark, Rgba light, float share) {
  const auto mix = [&](int from, int to) {
    return static_cast<u8>(static_cast<float>(from) + (static_cast<float>(to - from) * share));
  };
  return {mix(dark.r, light.r), mix(dark.g, light.g), mix(dark.b, light.b), 255};
}

}  // namespace

Image paint_sky(Size size) {
  return drawn(size, [&](int x, int y) {
    const float haze =
        static_cast<float>((8 * y) + x) / static_cast<float>((8 * size.height) + size.width);
    return between({44, 92, 184, 255}, {206, 222, 240, 255}, haze);
  });
}

Image paint_meadow(Size size) {
  constexpr std::array kPetals{Rgba{255, 255, 245, 255}, Rgba{255, 220, 40, 255},
                               Rgba{235, 60, 50, 255}};
  const int plot = std::max(size.height / 24, 8);  // Each may have one flower.
  return drawn(size, [&](int x, int y) {
    const float grain = noise(x, y);
    const Index cell{x / plot, y / plot};
    const auto from_flower = [&](int place, float chance) {
      return (static_cast<float>(place % plot) / static_cast<float>(plot)) - 0.2F - (0.6F * chance);
    };
    const float across = from_flower(x, noise(cell.x, -1 - cell.y));
    const float down = from_flower(y, noise(-1 - cell.x, cell.y));
    const auto kind = static_cast<std::size_t>(8 * noise(-1 - cell.x, -1 - cell.y));
    if (kind < kPetals.size() && (across * across) + (down * down) < 0.03F) {
      return between({120, 100, 40, 255}, kPetals[kind], 0.6F + (0.4F * grain));
    }
    const int blade = (x + (y / 5)) / 7;
    const float light = noise(blade, (y + (37 * blade)) / plot);
    return between({4, 28, 6, 255}, {176, 228, 96, 255}, (light + grain) / 2);
  });
}

}  // namespace gridlens
