// The float arithmetic of core, on as many pixels as a vector holds. Compiled once for each Highway
// target. The vectors are the compiler's own, because that arithmetic is written with operators.
#if defined(GRIDLENS_CPU_WIDE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GRIDLENS_CPU_WIDE_INL
#undef GRIDLENS_CPU_WIDE_INL
#else
#define GRIDLENS_CPU_WIDE_INL
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include <algorithm>
#include <cstring>

#include "gpu/core/pixels/stored.hpp"
#include "gpu/filters/common/cpu_kernel.hpp"

HWY_BEFORE_NAMESPACE();
namespace gridlens::HWY_NAMESPACE::wide {

namespace hn = hwy::HWY_NAMESPACE;

constexpr int kLanes = std::clamp<int>(HWY_LANES(float), 4, 16);
constexpr int kPixels = kLanes / 4;
using Colour = float __attribute__((vector_size(kLanes * sizeof(float))));
using Words = i32 __attribute__((vector_size(kLanes * sizeof(i32))));

template <class Part>
HWY_INLINE Colour by_lanes(const Part& part) {
  return [&]<int... Lane>(std::integer_sequence<int, Lane...>) {
    return Colour{part(Lane)...};
  }(std::make_integer_sequence<int, kLanes>());
}

HWY_INLINE Colour all(float value) { return value - Colour{}; }
HWY_INLINE Colour where_above(Colour a, float b, Colour yes, Colour no) { return a > b ? yes : no; }
HWY_INLINE Colour root(Colour c) {
  return by_lanes([&](int i) { return std::sqrt(c[i]); });
}
HWY_INLINE Colour alpha_of(Colour c) {
  return by_lanes([&](int i) { return c[i | 3]; });
}
HWY_INLINE Colour with_alpha_of(Colour c, Colour other) {
  return where_above(by_lanes([](int i) { return i % 4 == 3 ? 1.F : 0.F; }), 0, other, c);
}

#include "gpu/core/pixels/colour_maths-inl.hpp"

/// At a multiple of kPixels in a row, whose padding takes any excess.
HWY_INLINE Colour load(const void* pixels) {
  Colour c;
  std::memcpy(&c, pixels, sizeof c);
  return c;
}

/// Floats go past the cache; hwy::FlushStream must follow.
template <class Pixel>
HWY_INLINE void store(Colour c, Pixel* pixels, Rounding rounding = Rounding::kNearest) {
  if constexpr (std::is_same_v<Pixel, Rgba>) {
    using Bytes = u8 __attribute__((vector_size(kLanes)));
    const Bytes bytes = __builtin_convertvector(
        __builtin_convertvector(wide::whole_codes(c, 255, rounding), Words), Bytes);
    std::memcpy(pixels, &bytes, sizeof bytes);
  } else {
    alignas(Colour) std::array<gridlens::Colour, kPixels> parts{};
    std::memcpy(parts.data(), &c, sizeof c);
    for (gridlens::Colour& part : parts) part = widened(narrowed<Pixel>(part));
    const hn::CappedTag<float, kLanes> tag;
    for (std::size_t i = 0; i < kLanes; i += hn::Lanes(tag)) {
      hn::Stream(hn::Load(tag, reinterpret_cast<const float*>(parts.data()) + i), tag,
                 reinterpret_cast<float*>(pixels) + i);
    }
  }
}

}  // namespace gridlens::HWY_NAMESPACE::wide
HWY_AFTER_NAMESPACE();

#endif
