#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/edges/cpu.cpp"
#include <hwy/foreach_target.h>

#include "gpu/filters/common/stencil/stencil-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gridlens::HWY_NAMESPACE {
namespace {

#include "gpu/filters/edges/sobel-inl.hpp"

template <class Pixel>
HWY_FLATTEN void find_edges_of(const Pass& pass, const Share& share) {
  wide::filter_floats<Pixel>(pass, share, 1, [](const Window<Colour>& window, int x) {
    wide::Batch lengths{};
    for (wide::Colour& length : lengths) {
      length = wide::root(squared_gradient(
                   [&](int dx, int dy) { return wide::load(window.row(dy) + x + dx); })) *
               0.25F;
      x += wide::kPixels;
    }
    return lengths;
  });
}

void find_edges(const Pass& pass, const Share& share) {
  with_pixel_type(pass.in_format, [&](auto pixel) { find_edges_of<decltype(pixel)>(pass, share); });
}

}  // namespace
}  // namespace gridlens::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gridlens {

HWY_EXPORT(find_edges);

CpuKernel filters::edges::cpu_kernel(const Pass& /*pass*/) {
  return {HWY_DYNAMIC_DISPATCH(find_edges), 1, float_strips(1).scratch_words()};
}

}  // namespace gridlens
#endif
