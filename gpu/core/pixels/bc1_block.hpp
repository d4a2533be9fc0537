// BC1's blocks: 4×4 pixels in eight bytes.
#pragma once

#include <array>

#include "gpu/core/pixels/view.hpp"

namespace gridlens {

constexpr int kBc1Side = 4;
constexpr std::size_t kBc1Pixels = 16;

constexpr Size bc1_blocks(Size pixels) { return tiles_over(pixels, {kBc1Side, kBc1Side}); }

/// As it lies in a file. The encoder makes `first` the larger, or else uses only `first`.
struct alignas(8) Bc1Block {
  u16 first, second;  ///< RGB565.
  u32 indices;

  [[nodiscard]] GRIDLENS_SHARED constexpr u32 index(int x, int y) const {
    return (indices >> (2 * ((kBc1Side * y) + x))) & 3U;
  }

  /// The two ends, and the colours a third and two thirds of the way.
  [[nodiscard]] GRIDLENS_SHARED constexpr std::array<Rgba, 4> palette() const {
    const auto end = [](u32 word) {
      return Rgba{static_cast<u8>((word >> 11) * 33 / 4),
                  static_cast<u8>(((word >> 5) & 63U) * 65 / 16),
                  static_cast<u8>((word & 31U) * 33 / 4), 255};
    };
    const auto third = [](Rgba from, Rgba to) {
      const auto mix = [](int a, int b) { return static_cast<u8>(((2 * a) + b) / 3); };
      return Rgba{mix(from.r, to.r), mix(from.g, to.g), mix(from.b, to.b), 255};
    };
    const Rgba a = end(first);
    const Rgba b = end(second);
    return {a, b, third(a, b), third(b, a)};
  }
  bool operator==(const Bc1Block&) const = default;
};

}  // namespace gridlens
