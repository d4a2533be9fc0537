// The shapes in which stencils are run: launches for stencil.cuh, and strips for the CPU.
#pragma once

#include "gpu/core/pixels/colour.hpp"
#include "gpu/core/tiles.hpp"

namespace gridlens {

/// The shared memory in which a Neighbourhood notes which pixels stand in outside the picture.
GRIDLENS_SHARED constexpr int neighbourhood_bytes(Size tile, Size halo) {
  return round_up(tile.width + tile.height + (2 * (halo.width + halo.height)), kQuad) *
         static_cast<int>(sizeof(int));
}

/// The halo of filter_quads: enough for a radius of 2, and a whole quad across.
constexpr Size kQuadHalo{kQuad, 2};
constexpr Size kQuadTile{kPointBlockWidth * kQuad, kPointBlockHeight * kPointRows};

inline Launch quad_stencil_launch(Size pixels) {
  Launch launch = quad_launch(pixels);
  launch.shared_bytes = neighbourhood_bytes(kQuadTile, kQuadHalo);
  return launch;
}

inline Launch float_stencil_launch(Size pixels, int radius) {
  const int side = kFloatTile + (2 * radius);
  return float_launch(pixels, side * side * static_cast<int>(sizeof(Colour)));
}

/// How the CPU walks a picture; see strips.hpp.
struct Strips {
  static constexpr int kMargin = 16;  ///< Pixels to each side of a strip: the farthest reach.
  static constexpr int kMostRows = 40;

  [[nodiscard]] constexpr int pitch() const { return width + (2 * kMargin); }
  [[nodiscard]] constexpr int ring_rows() const { return (2 * reach) + rows_at_once; }
  /// For the ring, a row that leaves the picture, and two rows of the kernel's own.
  [[nodiscard]] constexpr std::size_t scratch_words() const {
    return static_cast<std::size_t>((ring_rows() + 3) * pitch()) * sizeof(Colour) / sizeof(i32);
  }

  int reach = 0;  ///< Up and down.
  int width = 0;  ///< A multiple of kRowAlignment.
  int rows_at_once = 1;
};

/// Those of filter_floats in stencil-inl.hpp.
constexpr Strips float_strips(int radius) { return {radius, radius <= 1 ? 512 : 256}; }

}  // namespace gridlens
