#pragma once

#include "gpu/kernels/teaching.cuh"

namespace gridlens {

// One thread per pixel, and every thread reads its whole window. A long blur is launched in
// slices of the grid: `first` is the block at which this slice begins.
static __global__ void __launch_bounds__(1024)
    blur_naive(View<const Rgba> in, View<Rgba> out, int radius, Border border, Rgba black,
               Rounding rounding, int2 first) {
  const int x = (first.x + blockIdx.x) * blockDim.x + threadIdx.x;
  const int y = (first.y + blockIdx.y) * blockDim.y + threadIdx.y;
  if (x >= in.width || y >= in.height) return;

  const bool fits = window_fits(x, radius, in.width) && window_fits(y, radius, in.height);
  if (!fits && border == Border::kKeep) {
    out(x, y) = read(in, x, y);
    return;
  }

  Mean mean;
  for (int dy = -radius; dy <= radius; ++dy) {
    const int row = border_index(y + dy, in.height, border);
    for (int dx = -radius; dx <= radius; ++dx) {
      const int column = border_index(x + dx, in.width, border);
      if (row != kOutside && column != kOutside) {
        mean.add(read(in, column, row));
      } else if (border == Border::kZero) {
        mean.add(black);
      }
    }
  }
  out(x, y) = mean.result(rounding);
}

}  // namespace gridlens
