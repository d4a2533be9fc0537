// Channels, grey and transpose, at the speed of a copy.
#pragma once

#include "gpu/kernels/tuned/point_function.cuh"

namespace gridlens {

// Each thread has several 16-byte loads in flight before it uses the first.
template <class Pixel>
__global__ void __launch_bounds__(kPointBlockWidth* kPointBlockHeight)
    point_tuned(View<const u32> in, Output<Pixel> out, PointFunction function) {
  const int x = (blockIdx.x * kPointBlockWidth + threadIdx.x) * kQuad;
  const int y = (blockIdx.y * kPointBlockHeight + threadIdx.y) * kPointRows;

  Quad<u32> rows[kPointRows];
#pragma unroll
  for (int i = 0; i < kPointRows; ++i) rows[i] = load_quad(in, x, y + i);
  function.apply(rows);
#pragma unroll
  for (int i = 0; i < kPointRows; ++i) {
    const Quad<u32>& q = rows[i];
    out.store(
        x, y + i,
        {{narrow<Pixel>(q[0]), narrow<Pixel>(q[1]), narrow<Pixel>(q[2]), narrow<Pixel>(q[3])}});
  }
}

// Each thread transposes 4×4 pixels in its registers, and the block swaps these patches through
// shared memory, so that both sides move whole rows of the tile. XOR-ing a patch's position with
// its row of patches spreads a column over the banks.
template <class Pixel>
__global__ void __launch_bounds__(kTransposeTile* kTransposeTile / (kQuad * kQuad))
    transpose_tuned(View<const u32> in, Output<Pixel> out, PointFunction function) {
  constexpr int kPatches = kTransposeTile / kQuad;
  auto* const tile = shared_memory<Quad<Pixel>[kPatches]>();
  const int left = blockIdx.x * kTransposeTile;
  const int top = blockIdx.y * kTransposeTile;
  const int across = threadIdx.x;
  const int down = threadIdx.y;

  Quad<u32> patch[kQuad];
#pragma unroll
  for (int i = 0; i < kQuad; ++i) {
    patch[i] = load_quad(in, left + across * kQuad, top + down * kQuad + i);
  }
  function.apply(patch);
#pragma unroll
  for (int i = 0; i < kQuad; ++i) {
    tile[across * kQuad + i][down ^ across] = {
        {narrow<Pixel>(patch[0][i]), narrow<Pixel>(patch[1][i]), narrow<Pixel>(patch[2][i]),
         narrow<Pixel>(patch[3][i])}};
  }
  __syncthreads();
#pragma unroll
  for (int i = 0; i < kQuad; ++i) {
    const int row = down * kQuad + i;
    out.store(top + across * kQuad, left + row, tile[row][across ^ down]);
  }
}

}  // namespace gridlens
