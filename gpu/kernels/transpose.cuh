#pragma once

#include "gpu/kernels/teaching.cuh"

namespace gridlens {

// One thread per pixel. Neighbours in a warp read along a row but write down a column.
static __global__ void transpose_naive(View<const Rgba> in, View<Rgba> out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= in.width || y >= in.height) return;

  out(y, x) = read(in, x, y);
}

}  // namespace gridlens
