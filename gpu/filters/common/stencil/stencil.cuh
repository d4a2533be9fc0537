// What a kernel needs to mix each pixel with its neighbours, under any border.
#pragma once

#include "gpu/filters/common/codes.cuh"
#include "gpu/filters/common/float_tiles.cuh"
#include "gpu/filters/common/stencil/launches.hpp"

namespace gridlens {

/// A block's tile and the halo around it. Where these leave the picture, the block first tabulates
/// the rows and columns that stand in, so that no load waits for a division or for another load.
class Neighbourhood {
 public:
  /// For all of a block's threads. It takes the start of the shared memory.
  __device__ Neighbourhood(View<const u32> in, Border border, Size tile, Size halo)
      : in_(in),
        corner_{static_cast<int>(blockIdx.x) * tile.width - halo.width,
                static_cast<int>(blockIdx.y) * tile.height - halo.height},
        width_(tile.width + 2 * halo.width) {
    const int height = tile.height + 2 * halo.height;
    if (holds(corner_, {width_, height})) return;
    for (int i = threadIdx.y * blockDim.x + threadIdx.x; i < width_ + height;
         i += blockDim.x * blockDim.y) {
      shared_memory<int>()[i] = i < width_
                                    ? border_index(corner_.x + i, in.width, border)
                                    : border_index(corner_.y + i - width_, in.height, border);
    }
    __syncthreads();
  }

  /// For a whole warp: calls use(load) for an area. load(x, y, pixels) fills 1, 2 or 4 pixels from
  /// an x that is a multiple of their number. The loads are all in one branch, and thus in flight
  /// together.
  template <class Use>
  __device__ void read(Index corner, Size size, Use use) const {
    if (holds(corner, size)) {
      use([&]<int Count>(int x, int y, u32(&pixels)[Count]) { load_inside(&in_(x, y), pixels); });
    } else {
      use([&]<int Count>(int x, int y, u32(&pixels)[Count]) {
        const int row = shared_memory<int>()[width_ + y - corner_.y];
        if (Count > 1 &&
            __all_sync(kAllLanes, x >= 0 && x + Count <= in_.width && row != kOutside)) {
          load_inside(&in_(x, row), pixels);
          return;
        }
#pragma unroll
        for (int i = 0; i < Count; ++i) {
          const int column = shared_memory<int>()[x + i - corner_.x];
          pixels[i] = row == kOutside || column == kOutside ? 0 : __ldg(&in_(column, row));
        }
      });
    }
  }

 private:
  [[nodiscard]] __device__ bool holds(Index corner, Size size) const {
    return in_.contains(corner.x, corner.y) &&
           in_.contains(corner.x + size.width - 1, corner.y + size.height - 1);
  }

  template <int Count>
  __device__ static void load_inside(const u32* first, u32 (&pixels)[Count]) {
    if constexpr (Count == 4) {
      const uint4 four = __ldg(reinterpret_cast<const uint4*>(first));
      pixels[0] = four.x, pixels[1] = four.y, pixels[2] = four.z, pixels[3] = four.w;
    } else if constexpr (Count == 2) {
      const uint2 two = __ldg(reinterpret_cast<const uint2*>(first));
      pixels[0] = two.x, pixels[1] = two.y;
    } else {
      pixels[0] = __ldg(first);
    }
  }

  View<const u32> in_;
  Index corner_;
  int width_;
};

/// A thread's 4×4 pixels and those within a radius of 1 or 2, in registers.
template <int Radius>
struct Patch {
  /// From the first of the 4×4.
  __device__ u32 operator()(int x, int y) const {
    if (x < 0) return before[y + Radius][x + Radius];
    return x < kQuad ? middle[y + Radius][x] : after[y + Radius][x - kQuad];
  }

  static constexpr int kRows = kPointRows + 2 * Radius;
  u32 before[kRows][Radius];
  u32 middle[kRows][kQuad];
  u32 after[kRows][Radius];
};

using PatchResult = Quad<u32>[kPointRows];

/// The body of a kernel with a quad_stencil_launch. filter(patch, result) computes 4×4 pixels.
template <int Radius, class Function>
__device__ void filter_quads(View<const u32> in, Output<u32> out, Border border, Function filter) {
  const Neighbourhood around(in, border, {kQuadTile.width, kQuadTile.height},
                             {kQuadHalo.width, kQuadHalo.height});
  const int x = (blockIdx.x * kPointBlockWidth + threadIdx.x) * kQuad;
  const int y = (blockIdx.y * kPointBlockHeight + threadIdx.y) * kPointRows;
  const int left = blockIdx.x * kQuadTile.width;
  Patch<Radius> patch;
  around.read({left - Radius, y - Radius}, {kQuadTile.width + 2 * Radius, Patch<Radius>::kRows},
              [&](auto load) {
#pragma unroll
                for (int i = 0; i < Patch<Radius>::kRows; ++i) {
                  load(x, y - Radius + i, patch.middle[i]);
                  load(x - Radius, y - Radius + i, patch.before[i]);
                  load(x + kQuad, y - Radius + i, patch.after[i]);
                }
              });
  PatchResult result;
  filter(patch, result);
#pragma unroll
  for (int i = 0; i < kPointRows; ++i) out.store(x, y + i, result[i]);
}

/// The body of a kernel with a float_stencil_launch. filter(at) computes a pixel's colour from its
/// neighbours at(dx, dy), as `prepare` has left them. Alpha stays.
template <class Pixel, class Prepare, class Function>
__device__ void filter_floats(View<const Pixel> in, Target<Pixel> out, int radius, Border border,
                              Prepare prepare, Function filter) {
  const int side = kFloatTile + 2 * radius;
  auto* const tile = shared_memory<Colour>();
  for (int i = threadIdx.y * blockDim.x + threadIdx.x; i < side * side; i += kFloatThreads) {
    const int x = border_index(blockIdx.x * kFloatTile + i % side - radius, in.width, border);
    const int y = border_index(blockIdx.y * kFloatTile + i / side - radius, in.height, border);
    tile[i] = prepare(x == kOutside || y == kOutside ? Colour{} : widened(in(x, y)));
  }
  __syncthreads();
#pragma unroll 1
  for (int i = 0; i < kFloatRows; ++i) {
    if (!in.contains(tile_column(), tile_row(i))) return;
    const Colour* const centre = tile + (row_in_tile(i) + radius) * side + threadIdx.x + radius;
    const Colour colour = filter([&](int dx, int dy) { return centre[dy * side + dx]; });
    out.store(tile_column(), tile_row(i),
              narrowed<Pixel>(with_alpha_of(colour, widened(in(tile_column(), tile_row(i))))));
  }
}

}  // namespace gridlens
