#include "gpu/filters/common/float_tiles.cuh"
#include "gpu/filters/rotate/slant.hpp"

namespace gridlens {
namespace {

// A block's square of outputs reads a slanted square of inputs, which the first-level cache holds.
template <class Pixel, bool Opaque>
__global__ void __launch_bounds__(kFloatThreads)
    rotate(View<const Pixel> in, Target<Pixel> out, Slant slant, float2 down, Border border,
           Rounding rounding) {
  const Point first = slant.place_of(tile_column(), tile_row(0));
  const Index pixel{static_cast<int>(first.x), static_cast<int>(first.y)};
  const auto u = static_cast<float>(first.x - pixel.x);
  const auto v = static_cast<float>(first.y - pixel.y);
#pragma unroll
  for (int i = 0; i < kFloatRows; ++i) {
    const float rows = i * kFloatBlock.height;
    out.store(tile_column(), tile_row(i),
              narrowed<Pixel>(
                  sample_near(in, pixel, u + rows * down.x, v + rows * down.y, border, Opaque),
                  rounding));
  }
}

}  // namespace

CudaCall filters::rotate::cuda_kernel(const Pass& pass, const PassMemory& memory) {
  const auto& slant = pass.arguments.as<Slant>();
  return with_pixel_type(pass.in_format, [&]<class Pixel>(Pixel) {
    return CudaCall(pass.opaque ? gridlens::rotate<Pixel, true> : gridlens::rotate<Pixel, false>,
                    view_as<Pixel>(memory.in, pass.in), target_of<Pixel>(pass, memory), slant,
                    {static_cast<float>(slant.down.x), static_cast<float>(slant.down.y)},
                    pass.border, pass.rounding);
  });
}

}  // namespace gridlens
