#pragma once

#include "gpu/kernels/teaching.cuh"

namespace gridlens {

// One thread per pixel. __fmul_rn keeps the compiler from fusing a product into the sum, which
// would round once instead of twice and give other bytes than a CPU does.
static __global__ void grey_naive(View<const Rgba> in, View<Rgba> out, PointOp weights,
                                  Rounding rounding) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= in.width || y >= in.height) return;

  const Rgba pixel = read(in, x, y);
  const float sum = __fmul_rn(pixel.r, weights.red) + __fmul_rn(pixel.g, weights.green) +
                    __fmul_rn(pixel.b, weights.blue);
  const u8 grey = round_to_byte(sum * weights.scale, rounding);
  out(x, y) = {grey, grey, grey, pixel.a};
}

}  // namespace gridlens
