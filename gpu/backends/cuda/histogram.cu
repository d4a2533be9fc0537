#include "gpu/backends/cuda/launchers.hpp"

namespace gridlens {
namespace {

constexpr int kCodes = 256;
constexpr int kRows = 64;

/// A block counts a tile in shared memory, and adds that to the whole.
__global__ void count_surface(cudaSurfaceObject_t surface, int width, int height, u32* counts) {
  __shared__ u32 tile[3][kCodes];
  for (auto& channel : tile) channel[threadIdx.x] = 0;
  __syncthreads();
  const int x = static_cast<int>((blockIdx.x * kCodes) + threadIdx.x);
  const int top = static_cast<int>(blockIdx.y) * kRows;
  for (int y = top; x < width && y < min(top + kRows, height); ++y) {
    const auto pixel = surf2Dread<uchar4>(surface, x * 4, y);
    if (pixel.w == 0) continue;
    atomicAdd(&tile[0][pixel.x], 1);
    atomicAdd(&tile[1][pixel.y], 1);
    atomicAdd(&tile[2][pixel.z], 1);
  }
  __syncthreads();
  for (unsigned c = 0; c < 3; ++c) {
    const u32 count = tile[c][threadIdx.x];
    if (count > 0) atomicAdd(&counts[(c * kCodes) + threadIdx.x], count);
  }
}

}  // namespace

void launch_histogram(cudaSurfaceObject_t surface, Size size, u32* counts, cudaStream_t stream) {
  count_surface<<<to_dim3(tiles_over(size, {kCodes, kRows})), kCodes, 0, stream>>>(
      surface, size.width, size.height, counts);
}

}  // namespace gridlens
