#pragma once

#include "gpu/kernels/teaching.cuh"

namespace gridlens {

// One thread per pixel. `keep` holds 255 for a channel that stays and 0 for one that goes.
static __global__ void channels_naive(View<const Rgba> in, View<Rgba> out, Rgba keep) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= in.width || y >= in.height) return;

  Rgba pixel = read(in, x, y);
  pixel.r &= keep.r;
  pixel.g &= keep.g;
  pixel.b &= keep.b;
  out(x, y) = pixel;
}

}  // namespace gridlens
