// For a kernel that measures a picture: each block reads a tile, and the last to finish concludes.
#pragma once

#include "gpu/filters/common/float_tiles.cuh"

namespace gridlens {

template <class Pixel, class Visit>
__device__ void visit_rows(View<const Pixel> in, int left, int top, Visit visit) {
  if constexpr (std::is_same_v<Pixel, Rgba>) {
    const int x = left + threadIdx.x * kQuad;
    uint4 quads[kMeasuredRows]{};
#pragma unroll
    for (int i = 0; i < kMeasuredRows; ++i) {
      if (in.contains(x, top + i)) quads[i] = *reinterpret_cast<const uint4*>(&in(x, top + i));
    }
    // What lies outside is clear.
#pragma unroll
    for (const uint4& quad : quads) {
      visit(quad.x);
      visit(x + 1 < in.width ? quad.y : 0);
      visit(x + 2 < in.width ? quad.z : 0);
      visit(x + 3 < in.width ? quad.w : 0);
    }
  } else {
#pragma unroll 4
    for (int i = 0; i < kMeasuredRows * kQuad; ++i) {
      const int x = left + i % kQuad * kFloatBlock.width + threadIdx.x;
      visit(in.contains(x, top + i / kQuad) ? widened(in(x, top + i / kQuad)) : Colour{});
    }
  }
}

/// Calls visit(pixel) for this thread's part of a measuring_launch. Bytes come as a word. The
/// blocks go from the bottom up, so that the cache holds the top when the next pass starts there.
template <class Pixel, class Visit>
__device__ void visit_tile(View<const Pixel> in, Visit visit) {
  const int top = (gridDim.y - 1 - blockIdx.y) * kMeasuredTile.height;
#pragma unroll 1
  for (int y = threadIdx.y * kMeasuredRows; y < kMeasuredTile.height;
       y += kFloatBlock.height * kMeasuredRows) {
    visit_rows(in, blockIdx.x * kMeasuredTile.width, top + y, visit);
  }
}

__device__ inline int thread_in_block() { return threadIdx.y * blockDim.x + threadIdx.x; }

/// For all of a block's threads, once they have added to the whole. It leaves the count at zero.
__device__ inline bool is_last_block(u32* blocks_done) {
  const u32 last = gridDim.x * gridDim.y - 1;
  __threadfence();
  __syncthreads();
  const bool finishes = thread_in_block() == 0 && atomicInc(blocks_done, last) == last;
  const bool is_last = __syncthreads_or(finishes ? 1 : 0) != 0;
  if (is_last) __threadfence();
  return is_last;
}

}  // namespace gridlens
