#include "gpu/backends/cuda/launchers.hpp"

namespace gridlens {
namespace {

/// Each pixel of `out` is the mean of a cell, with its colours weighted by alpha.
__global__ void shrink_part(cudaSurfaceObject_t surface, Size size, int cell, Index corner,
                            View<uchar4> out) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (!out.contains(x, y)) return;
  const Index first{(corner.x + x) * cell, (corner.y + y) * cell};
  const Index end{min(first.x + cell, size.width), min(first.y + cell, size.height)};
  uchar4 pixel{};
  uint4 sum{};
  for (int v = first.y; v < end.y; ++v) {
    for (int u = first.x; u < end.x; ++u) {
      pixel = surf2Dread<uchar4>(surface, 4 * u, v);
      sum = {sum.x + pixel.x * pixel.w, sum.y + pixel.y * pixel.w, sum.z + pixel.z * pixel.w,
             sum.w + pixel.w};
    }
  }
  const auto mean = [](u32 total, u32 count) {
    return static_cast<u8>((total + count / 2) / max(count, 1U));
  };
  out(x, y) = cell == 1 ? pixel
                        : uchar4{mean(sum.x, sum.w), mean(sum.y, sum.w), mean(sum.z, sum.w),
                                 mean(sum.w, (end.x - first.x) * (end.y - first.y))};
}

}  // namespace

void launch_shrink(cudaSurfaceObject_t surface, Size size, int level, const Region& part, void* out,
                   cudaStream_t stream) {
  constexpr Size kBlock{32, 8};
  shrink_part<<<to_dim3(tiles_over(part.size, kBlock)), to_dim3(kBlock), 0, stream>>>(
      surface, size, 1 << level, part.corner, view_as<uchar4>(out, part.size));
}

}  // namespace gridlens
