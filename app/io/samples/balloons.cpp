// The default sample: balloons over flower fields. It has smooth gradients, hard edges, saturated
// colours and pixel-sized detail, and a clear way up. Lengths are in picture heights, y downwards.
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "app/io/samples/samples.hpp"

namespace gridlens {
namespace {

struct Paint {
  float r, g, b;
};

constexpr Paint rgb(u32 hex) {
  return {static_cast<float>(hex >> 16), static_cast<float>((hex >> 8) & 255),
          static_cast<float>(hex & 255)};
}
Paint operator*(Paint c, float scale) { return {c.r * scale, c.g * scale, c.b * scale}; }
Paint mix(Paint a, Paint b, float t) {
  t = std::clamp(t, 0.F, 1.F);
  return {a.r + ((b.r - a.r) * t), a.g + ((b.g - a.g) * t), a.b + ((b.b - a.b) * t)};
}

constexpr std::array kPalette{rgb(0xE8262D), rgb(0xFF8C1A), rgb(0xFFDD26), rgb(0x2EBD59),
                              rgb(0x19A7E8), rgb(0x4545D6), rgb(0xD93BB5), rgb(0xFAF4EA)};
constexpr Paint kHaze = rgb(0xFFC98F);
constexpr float kHorizon = 0.66F;

Paint palette(int index) { return kPalette[static_cast<std::size_t>(index) % kPalette.size()]; }
int cell_of(float v) { return static_cast<int>(std::floor(v)); }
float fraction(float v) { return v - std::floor(v); }
float length(float x, float y) { return std::sqrt((x * x) + (y * y)); }

/// A fixed random number from 0 to 1 for each lattice point.
float hash(int x, int y) {
  u32 h = (static_cast<u32>(x) * 0x9E3779B1U) ^ (static_cast<u32>(y) * 0x85EBCA77U);
  h = (h ^ (h >> 15)) * 0x2C1B3C6DU;
  return static_cast<float>(((h ^ (h >> 13)) * 0x297A2D39U) >> 8) / (1 << 24);
}

float noise(float x, float y) {
  const auto ease = [](float v) { return v * v * (3 - (2 * v)); };
  const int i = cell_of(x);
  const int j = cell_of(y);
  const float u = ease(fraction(x));
  return std::lerp(std::lerp(hash(i, j), hash(i + 1, j), u),
                   std::lerp(hash(i, j + 1), hash(i + 1, j + 1), u), ease(fraction(y)));
}

float rough_noise(float x, float y, int octaves) {
  float sum = 0;
  float weight = 0.5F;
  for (int i = 0; i < octaves; ++i, x *= 2.1F, y *= 2.1F, weight *= 0.5F) {
    sum += weight * noise(x, y);
  }
  return sum;
}

struct Balloon {
  float x, y, radius;
  int first_colour, gore_step, ring_step;
};

constexpr std::array kBalloons{
    Balloon{1.64F, 0.44F, 0.030F, 4, 4, 0}, Balloon{0.13F, 0.42F, 0.040F, 1, 0, 3},
    Balloon{0.93F, 0.36F, 0.048F, 3, 4, 4}, Balloon{1.08F, 0.13F, 0.062F, 2, 4, 0},
    Balloon{1.42F, 0.23F, 0.115F, 0, 0, 1}, Balloon{0.52F, 0.27F, 0.200F, 0, 1, 1},
};

constexpr int kRidges = 3;

class Scene {
 public:
  explicit Scene(float pixel) : pixel_(pixel) {}

  /// The height of each range of hills at x.
  static std::array<float, kRidges> ridges(float x) {
    return {0.68F - (0.24F * rough_noise((x * 2.6F) + 7, 0, 8)),
            0.68F - (0.13F * rough_noise((x * 3.4F) + 31, 0, 8)),
            0.665F - (0.04F * rough_noise(x * 5, 9, 3)) - (0.012F * noise(x * 190, 0))};
  }

  [[nodiscard]] Paint at(float x, float y, const std::array<float, kRidges>& tops) const {
    Paint colour = y < kHorizon ? hills(sky(x, y), x, y, tops) : field(x, y);
    for (const Balloon& balloon : kBalloons) colour = draw(balloon, colour, x, y);
    return colour;
  }

 private:
  /// How much of a pixel is covered, this far inside an edge.
  [[nodiscard]] float cover(float inside) const {
    return std::clamp((inside / pixel_) + 0.5F, 0.F, 1.F);
  }

  [[nodiscard]] Paint sky(float x, float y) const {
    Paint colour = mix(rgb(0x101F5C), rgb(0x3F8BD8), y / 0.3F);
    colour = mix(mix(colour, rgb(0xF58FA0), (y - 0.26F) / 0.24F), kHaze, (y - 0.46F) / 0.14F);
    constexpr float kStars = 60;
    const int i = cell_of(x * kStars);
    const int j = cell_of(y * kStars);
    if (hash(i, j) > 0.7F + y) {
      const float away = length(fraction(x * kStars) - 0.2F - (0.6F * hash(j, i)),
                                fraction(y * kStars) - 0.2F - (0.6F * hash(i + 99, j)));
      colour = mix(colour, rgb(0xFFFFFF), cover(0.0011F - (away / kStars)));
    }
    const float cloud = (rough_noise(x * 3, (y * 17) + x, 4) - 0.52F) * 4;
    colour = mix(colour, rgb(0xFFE3D6), std::min(cloud, 0.8F) * std::min(y * 3, 1.F));
    const float sun = length(x - 1.2F, y - 0.5F);
    colour = mix(colour, rgb(0xFFE9A8), (0.06F / (sun + 0.03F)) - 0.12F);
    return mix(colour, rgb(0xFFFDF0), cover(0.045F - sun));
  }

  [[nodiscard]] Paint hills(Paint colour, float x, float y,
                            const std::array<float, kRidges>& tops) const {
    constexpr std::array<Paint, kRidges> kColours{rgb(0x7468B4), rgb(0x3F4C8C), rgb(0x164A3C)};
    for (std::size_t i = 0; i < kRidges; ++i) {
      if (y < tops[i] - pixel_) continue;
      const Paint rock =
          kColours[i] * (0.8F + (0.4F * rough_noise((x * 70) + (y * 40), y * 50, 3)));
      colour = mix(colour, mix(rock, kHaze, (y - tops[i]) * 2.5F), cover(y - tops[i]));
    }
    return colour;
  }

  /// Beds of flowers that run towards the horizon.
  [[nodiscard]] Paint field(float x, float y) const {
    constexpr float kDensity = 17;
    const float near = y - kHorizon + 0.035F;
    const float across = (x - 1.05F) / near * kDensity;
    const float along = std::log(near) * kDensity * 1.5F;
    const int row = cell_of(along);
    const float shifted = across + (0.5F * static_cast<float>(row & 1));
    const int column = cell_of(shifted);
    const int bed = cell_of(static_cast<float>(column) / 10);
    const Paint leaves = rgb(0x1F6B2E) * (0.5F + (0.8F * noise(across * 5, along * 2)));
    Paint colour = leaves;
    if (column - (bed * 10) < 9) {
      const float away = length(fraction(shifted) - 0.42F - (0.16F * hash(row, column)),
                                (fraction(along) - 0.5F) * 0.8F);
      const float scale = near / kDensity;
      const Paint petals = palette(bed * 3) * (0.7F + (0.4F * hash(column, row)));
      colour = mix(leaves, petals, cover((0.42F - away) * scale));
      colour = mix(colour, rgb(0xFFE14D), cover((0.1F - away) * scale) * std::min(near * 4, 1.F));
    }
    return mix(colour, kHaze, (0.1F - near) * 4);
  }

  [[nodiscard]] Paint draw(const Balloon& b, Paint colour, float x, float y) const {
    const float u = (x - b.x) / b.radius;
    const float v = (y - b.y) / b.radius;
    if (std::abs(u) > 1.1F || v < -1.1F || v > 1.85F) return colour;
    const auto inside = [&](float distance) { return cover(distance * b.radius); };

    if (v > 1.3F && v < 1.62F) {  // Ropes.
      const float rope = std::abs(std::abs(u) - std::lerp(0.2F, 0.1F, (v - 1.35F) / 0.25F));
      colour = mix(colour, rgb(0x2B1B17), inside(0.006F - rope));
    }
    const Paint wicker =
        rgb(0x8A5A2B) * ((cell_of(u * 40) + cell_of(v * 40)) % 2 == 0 ? 1.F : 0.6F);
    colour =
        mix(colour, wicker, inside(std::min(0.12F - std::abs(u), 0.09F - std::abs(v - 1.69F))));

    // A sphere that runs into a cone.
    const float half_width =
        v < 0.6F ? std::sqrt(std::max(1 - (v * v), 1e-4F)) : 1.25F - (0.75F * v);
    const float edge =
        v < 0.6F ? 1 - length(u, v) : std::min((half_width - std::abs(u)) * 0.8F, 1.38F - v);
    const float turn = std::clamp(u / std::max(half_width, 0.01F), -1.F, 1.F);
    const float gore = (std::asin(turn) * 4.5F) + 16;
    const float seam = std::abs(fraction(gore) - 0.5F) * 2;
    const float ring = (v * 4) + 8 + (0.35F * seam);
    const Paint cloth =
        palette(b.first_colour + (b.gore_step * cell_of(gore)) + (b.ring_step * cell_of(ring)));
    const float light =
        0.88F + (0.2F * turn) - (0.22F * turn * turn) - (0.06F * v) - (0.16F * seam * seam * seam);
    return mix(colour, cloth * (light + 0.12F), inside(edge));
  }

  float pixel_;
};

}  // namespace

Image paint_balloons(Size size) {
  const float pixel = 1.F / static_cast<float>(size.height);
  const auto centre = [&](int index) { return (static_cast<float>(index) + 0.5F) * pixel; };
  const auto byte = [](float v) { return static_cast<u8>(std::clamp(v + 0.5F, 0.F, 255.F)); };
  const Scene scene(pixel);
  Image image(size);
  tbb::parallel_for(0, size.width, kRowAlignment, [&](int left) {
    std::array<std::array<float, kRidges>, kRowAlignment> tops{};
    const int columns = std::min(kRowAlignment, size.width - left);
    for (int i = 0; i < columns; ++i) {
      tops[static_cast<std::size_t>(i)] = Scene::ridges(centre(left + i));
    }
    for (int y = 0; y < size.height; ++y) {
      for (int i = 0; i < columns; ++i) {
        const Paint c = scene.at(centre(left + i), centre(y), tops[static_cast<std::size_t>(i)]);
        image(left + i, y) = {byte(c.r), byte(c.g), byte(c.b), 255};
      }
    }
  });
  return image;
}

}  // namespace gridlens
