// What the kernels that compute in floats share. They take pixels of any storage: Rgba, Halves or
// Colour.
#pragma once

#include "gpu/core/pixels/stored.hpp"
#include "gpu/filters/common/quads.cuh"

namespace gridlens {

constexpr int kFloatThreads = kFloatBlock.width * kFloatBlock.height;

/// Where a pass puts its pixels: memory or, for the last pass, an interop texture.
template <class Pixel>
struct Target {
  View<Pixel> view;
  cudaSurfaceObject_t surface = 0;

  /// A pixel outside is dropped.
  __device__ void store(int x, int y, Pixel pixel) const {
    if (x >= view.width || y >= view.height) return;
    if constexpr (std::is_same_v<Pixel, Rgba>) {
      if (surface != 0) {
        surf2Dwrite(uchar4{pixel.r, pixel.g, pixel.b, pixel.a}, surface, 4 * x, y);
        return;
      }
    }
    view(x, y) = pixel;
  }
};

/// A thread has a column of the block's square tile, and in it pixels a block's height apart.
__device__ inline int tile_column() { return blockIdx.x * kFloatTile + threadIdx.x; }
__device__ inline int row_in_tile(int i) { return i * kFloatBlock.height + threadIdx.y; }
__device__ inline int tile_row(int i) { return blockIdx.y * kFloatTile + row_in_tile(i); }

// All of a thread's loads are in flight before it uses the first.
template <class From, class To, class Function>
__device__ void map_pixels(View<const From> in, Target<To> out, Function function) {
  From pixels[kFloatRows]{};
#pragma unroll
  for (int i = 0; i < kFloatRows; ++i) {
    if (in.contains(tile_column(), tile_row(i))) pixels[i] = in(tile_column(), tile_row(i));
  }
#pragma unroll
  for (int i = 0; i < kFloatRows; ++i) out.store(tile_column(), tile_row(i), function(pixels[i]));
}

template <class Pixel>
Target<Pixel> target_of(const Pass& pass, const PassMemory& memory) {
  return {view_as<Pixel>(memory.out, pass.out), memory.surface};
}

}  // namespace gridlens
