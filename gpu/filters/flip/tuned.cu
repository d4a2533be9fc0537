#include "gpu/filters/common/float_tiles.cuh"
#include "gpu/filters/flip/flip.hpp"

namespace gridlens {
namespace {

/// The quad that a horizontal flip puts at x. Unless the width is a multiple of four, it is not
/// aligned.
__device__ inline Quad<u32> mirrored_quad(View<const u32> in, int x, int y) {
  if (!in.contains(x, y)) return {};
  if (in.width % kQuad == 0) {
    const Quad<u32> quad = load_quad(in, in.width - kQuad - x, y);
    return {{quad[3], quad[2], quad[1], quad[0]}};
  }
  const auto at = [&](int i) { return in(max(in.width - 1 - x - i, 0), y); };
  return {{at(0), at(1), at(2), at(3)}};
}

// Each thread has several 16-byte loads in flight before it stores the first.
template <bool Horizontal>
__global__ void __launch_bounds__(kPointBlockWidth* kPointBlockHeight)
    flip_tuned(View<const u32> in, Output<u32> out) {
  const int x = (blockIdx.x * kPointBlockWidth + threadIdx.x) * kQuad;
  const int y = (blockIdx.y * kPointBlockHeight + threadIdx.y) * kPointRows;
  Quad<u32> rows[kPointRows];
#pragma unroll
  for (int i = 0; i < kPointRows; ++i) {
    rows[i] =
        Horizontal ? mirrored_quad(in, x, y + i) : load_quad(in, x, max(in.height - 1 - y - i, 0));
  }
#pragma unroll
  for (int i = 0; i < kPointRows; ++i) out.store(x, y + i, rows[i]);
}

template <class Pixel>
__global__ void flip_floats(View<const Pixel> in, Target<Pixel> out, bool horizontal) {
  const int x = tile_column();
#pragma unroll
  for (int i = 0; i < kFloatRows; ++i) {
    const int y = tile_row(i);
    if (!in.contains(x, y)) return;
    out.store(x, y, horizontal ? in(in.width - 1 - x, y) : in(x, in.height - 1 - y));
  }
}

}  // namespace

CudaCall filters::flip::cuda_kernel(const Pass& pass, const PassMemory& memory) {
  if (is_float(pass.in_format)) {
    return with_float_type(pass.in_format, [&]<class Pixel>(Pixel) {
      return CudaCall(flip_floats<Pixel>, view_as<Pixel>(memory.in, pass.in),
                      target_of<Pixel>(pass, memory), is_horizontal(pass));
    });
  }
  return CudaCall(is_horizontal(pass) ? flip_tuned<true> : flip_tuned<false>,
                  view_as<u32>(memory.in, pass.in), output_of<u32>(pass, memory));
}

}  // namespace gridlens
