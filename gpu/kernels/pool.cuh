#pragma once

#include "gpu/kernels/teaching.cuh"

namespace gridlens {

// One thread per pixel of the output, which reads its own cell of the input.
static __global__ void __launch_bounds__(1024)
    pool_naive(View<const Rgba> in, View<Rgba> out, int cell, Rounding rounding) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= out.width || y >= out.height) return;

  Mean mean;
  for (int row = y * cell; row < min((y + 1) * cell, in.height); ++row) {
    for (int column = x * cell; column < min((x + 1) * cell, in.width); ++column) {
      mean.add(read(in, column, row));
    }
  }
  out(x, y) = mean.result(rounding);
}

}  // namespace gridlens
