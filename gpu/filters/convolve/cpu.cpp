#include <boost/container/static_vector.hpp>
#include "gpu/filters/convolve/convolve.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/convolve/cpu.cpp"
#include <hwy/foreach_target.h>

#include "gpu/filters/common/stencil/stencil-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gridlens::HWY_NAMESPACE {
namespace {

using namespace filters::convolve;

struct Tap {
  int dx, dy;
  float weight;
};
using Taps = boost::container::static_vector<Tap, Square<float>{}.numbers.size()>;

template <class Pixel>
HWY_FLATTEN void convolve_as(const Pass& pass, const Share& share, int radius,
                             std::span<const Tap> taps) {
  wide::filter_floats<Pixel>(pass, share, radius, [&](const Window<Colour>& window, int x) {
    wide::Batch sums{};
    for (const auto& [dx, dy, weight] : taps) {
      const Colour* const first = window.row(dy) + x + dx;
      GRIDLENS_UNROLL
      for (std::size_t i = 0; i < sums.size(); ++i) {
        sums[i] =
            wide::multiply_add(wide::load(first + (i * wide::kPixels)), wide::all(weight), sums[i]);
      }
    }
    return sums;
  });
}

/// A value with no weight is left out: it takes time, and 0 × infinity would be NaN.
void apply_matrix(const Pass& pass, const Share& share) {
  const Matrix& matrix = *pass.arguments.as<Values>().matrix;
  const Square<float> weights = matrix.weights();
  const int radius = matrix.radius();
  Taps taps;
  for (int dy = -radius; dy <= radius; ++dy) {
    for (int dx = -radius; dx <= radius; ++dx) {
      if (weights(dx, dy) != 0) taps.push_back({dx, dy, weights(dx, dy)});
    }
  }
  with_pixel_type(pass.in_format, [&](auto pixel) {
    convolve_as<decltype(pixel)>(pass, share, radius, {taps.data(), taps.size()});
  });
}

}  // namespace
}  // namespace gridlens::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gridlens {

HWY_EXPORT(apply_matrix);

CpuKernel filters::convolve::cpu_kernel(const Pass& pass) {
  return {HWY_DYNAMIC_DISPATCH(apply_matrix), 1,
          float_strips(pass.arguments.as<Values>().matrix->radius()).scratch_words()};
}

}  // namespace gridlens
#endif
