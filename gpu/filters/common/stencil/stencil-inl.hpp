// A stencil in floats on the CPU, for any storage. Compiled once for each Highway target.
#if defined(GRIDLENS_CPU_STENCIL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GRIDLENS_CPU_STENCIL_INL
#undef GRIDLENS_CPU_STENCIL_INL
#else
#define GRIDLENS_CPU_STENCIL_INL
#endif

#include "gpu/filters/common/stencil/strips.hpp"
#include "gpu/filters/common/wide-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gridlens::HWY_NAMESPACE::wide {

/// Several vectors are computed at once, so that none waits for its last addition.
constexpr int kBatch = 8;
using Batch = std::array<Colour, kBatch>;

/// filter(window, x) gives the colours of a Batch of pixels from x on. Alpha stays.
template <class Pixel, class Function>
HWY_INLINE void filter_floats(const Pass& pass, const Share& share, int radius,
                              const Function& filter) {
  const auto out = view_as<Pixel>(share.out, pass.out);
  const auto widen = [](const Pixel* pixels, gridlens::Colour* colours, int count) {
    for (int x = 0; x < count; x += kPixels) {
      const Colour c = load(pixels + x);
      std::memcpy(colours + x, &c, sizeof c);
    }
  };
  walk_strips<Pixel, gridlens::Colour>(
      pass, share, float_strips(radius), widen, [&](const Window<gridlens::Colour>& window) {
        const Rounding rounding = pass.rounding;
        const gridlens::Colour* const centre = window.row(0);
        Pixel* const row = &out(window.corner.x, window.corner.y);
        for (int x = 0, width = window.width; x < width; x += kBatch * kPixels) {
          const Batch batch = filter(window, x);
          GRIDLENS_UNROLL
          for (int i = 0; i < kBatch; ++i) {
            const int at = x + (i * kPixels);
            store(with_alpha_of(batch[static_cast<std::size_t>(i)], load(centre + at)), row + at,
                  rounding);
          }
        }
      });
  hwy::FlushStream();
}

}  // namespace gridlens::HWY_NAMESPACE::wide
HWY_AFTER_NAMESPACE();

#endif
