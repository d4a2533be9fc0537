// Conversions between storages, and the floats' channels, grey and transpose.
#pragma once

#include "gpu/core/principal_axis.hpp"
#include "gpu/kernels/general/target.cuh"

namespace gridlens {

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

template <class From, class To>
__global__ void convert(View<const From> in, Target<To> out, Conversion conversion,
                        Rounding rounding) {
  map_pixels(in, out, [&](From pixel) { return converted<To>(pixel, conversion, rounding); });
}

template <class Pixel>
__global__ void point_floats(View<const Pixel> in, Target<Pixel> out, PointOp op,
                             const Axis* found) {
  const Axis axis = op.principal ? *found : Axis{};
  map_pixels(in, out,
             [&](Pixel pixel) { return narrowed<Pixel>(pointwise(widened(pixel), op, axis)); });
}

template <class Pixel>
__global__ void transpose_floats(View<const Pixel> in, Target<Pixel> out) {
  auto* const tile = shared_memory<Pixel[kFloatTile + 1]>();
#pragma unroll
  for (int i = 0; i < kFloatRows; ++i) {
    const bool inside = in.contains(tile_column(), tile_row(i));
    tile[row_in_tile(i)][threadIdx.x] = inside ? in(tile_column(), tile_row(i)) : Pixel{};
  }
  __syncthreads();
#pragma unroll
  for (int i = 0; i < kFloatRows; ++i) {
    out.store(blockIdx.y * kFloatTile + threadIdx.x, blockIdx.x * kFloatTile + row_in_tile(i),
              tile[threadIdx.x][row_in_tile(i)]);
  }
}

}  // namespace gridlens
