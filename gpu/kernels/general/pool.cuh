// The pool of floats. Some neighbouring lanes share a cell, each with some of its columns.
#pragma once

#include "gpu/core/means.hpp"
#include "gpu/kernels/general/target.cuh"

namespace gridlens {

template <class Pixel>
__global__ void pool_floats(View<const Pixel> in, Target<Pixel> out, Weighting weighting,
                            int cell) {
  const int lanes = pool_lanes(cell);
  const int x = (blockIdx.x * blockDim.x + threadIdx.x) / lanes;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  const int lane = threadIdx.x % lanes;
  const int width = min(cell, in.width - x * cell);
  const int height = min(cell, in.height - y * cell);

  CellSum sum;
  for (int column = lane; column < width; column += lanes) {
#pragma unroll 4
    for (int row = 0; row < height; ++row) {
      sum.add(weighting.term(widened(in(x * cell + column, y * cell + row))));
    }
  }
  for (int distance = lanes / 2; distance > 0; distance /= 2) {
    for (double& part : sum.parts) part += __shfl_xor_sync(kAllLanes, part, distance);
  }
  if (lane != 0) return;
  out.store(x, y, narrowed<Pixel>(weighting.mean(sum.rounded(), all(width * height))));
}

}  // namespace gridlens
