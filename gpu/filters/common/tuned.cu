// The kernels that belong to no one filter, at the speed of a copy: a PointOp, a conversion
// between storages, and the end of a region.

#include "gpu/filters/common/float_tiles.cuh"
#include "gpu/filters/common/point.hpp"
#include "gpu/filters/common/point_function.cuh"
#include "gpu/filters/common/resampling/resampling.hpp"

namespace gridlens {
namespace {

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

template <class Pixel>
__global__ void point_floats(View<const Pixel> in, Target<Pixel> out, PointOp op) {
  map_pixels(in, out, [&](Pixel pixel) { return narrowed<Pixel>(pointwise(widened(pixel), op)); });
}

template <class From, class To>
__global__ void convert(View<const From> in, Target<To> out, Conversion conversion,
                        Rounding rounding) {
  map_pixels(in, out, [&](From pixel) { return converted<To>(pixel, conversion, rounding); });
}

// The end of a group that has a region: outside it, the group's input is put back.
template <class Pixel>
__global__ void keep_outside(View<const Pixel> filtered, View<const Pixel> given, Target<Pixel> out,
                             Region region) {
  const int x = tile_column();
#pragma unroll
  for (int i = 0; i < kFloatRows; ++i) {
    const int y = tile_row(i);
    if (given.contains(x, y)) out.store(x, y, region.contains(x, y) ? filtered(x, y) : given(x, y));
  }
}

}  // namespace

CudaCall filters::common::cuda_kernel(const Pass& pass, const PassMemory& memory) {
  if (pass.arguments.holds<Remap>()) return remap_cuda_kernel(pass, memory);
  if (pass.arguments.holds<Resampling>()) return resampling_cuda_kernel(pass, memory);
  if (pass.arguments.holds<Conversion>()) {
    return with_pixel_type(pass.in_format, [&]<class From>(From) {
      return with_pixel_type(pass.out_format, [&]<class To>(To) {
        return CudaCall(convert<From, To>, view_as<From>(memory.in, pass.in),
                        target_of<To>(pass, memory), pass.arguments.as<Conversion>(),
                        pass.rounding);
      });
    });
  }
  if (pass.arguments.holds<Region>()) {
    return with_pixel_type(pass.in_format, [&]<class Pixel>(Pixel) {
      return CudaCall(keep_outside<Pixel>, view_as<Pixel>(memory.in, pass.in),
                      view_as<Pixel>(memory.held, pass.in), target_of<Pixel>(pass, memory),
                      pass.arguments.as<Region>());
    });
  }
  if (is_float(pass.in_format)) {
    return with_float_type(pass.in_format, [&]<class Pixel>(Pixel) {
      return CudaCall(point_floats<Pixel>, view_as<Pixel>(memory.in, pass.in),
                      target_of<Pixel>(pass, memory), pass.point);
    });
  }
  return for_byte_format(pass.out_format, [&]<class Pixel>(Pixel) {
    return CudaCall(point_tuned<Pixel>, view_as<u32>(memory.in, pass.in),
                    output_of<Pixel>(pass, memory), PointFunction(pass.point, pass.rounding));
  });
}

}  // namespace gridlens
