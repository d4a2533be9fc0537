#include "gpu/filters/common/stencil/stencil.cuh"

namespace gridlens {
namespace {

#include "gpu/filters/edges/sobel-inl.hpp"

__device__ float approximate_root(float value) {
  asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}

__global__ void __launch_bounds__(kFloatThreads, 2)
    edges_tuned(View<const u32> in, Output<u32> out, Border border, CodeRounder quarter) {
  filter_quads<1>(in, out, border, [&](const Patch<1>& patch, PatchResult& result) {
#pragma unroll
    for (int i = 0; i < kPointRows * kQuad; ++i) {
      const int x = i % kQuad;
      const int y = i / kQuad;
      // Only differences are taken, so each code can stay 2^23 too large.
      const auto length = [&](int c) {
        return approximate_root(squared_gradient(
            [&](int dx, int dy) { return shifted_code_of(patch(x + dx, y + dy), c); }));
      };
      result[y][x] = quarter({length(0), length(1), length(2), 0}, patch(x, y));
    }
  });
}

template <class Pixel>
__global__ void __launch_bounds__(kFloatThreads)
    edges_floats(View<const Pixel> in, Target<Pixel> out, Border border) {
  filter_floats(
      in, out, 1, border, [](Colour c) { return c; },
      [](auto at) { return root(squared_gradient(at)) * 0.25F; });
}

}  // namespace

CudaCall filters::edges::cuda_kernel(const Pass& pass, const PassMemory& memory) {
  if (is_float(pass.in_format)) {
    return with_float_type(pass.in_format, [&]<class Pixel>(Pixel) {
      return CudaCall(edges_floats<Pixel>, view_as<Pixel>(memory.in, pass.in),
                      target_of<Pixel>(pass, memory), pass.border);
    });
  }
  return CudaCall(edges_tuned, view_as<u32>(memory.in, pass.in), output_of<u32>(pass, memory),
                  pass.border, CodeRounder(pass.rounding, 0.25F));
}

}  // namespace gridlens
