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

/// What Highway's `operation` gives for the compiler's vectors, of one pixel or of several.
template <class Operation, class Vector, class... More>
HWY_INLINE Vector by_vectors(const Operation& operation, Vector first, More... more) {
  const hn::CappedTag<float, sizeof(Vector) / sizeof(float)> tag;
  const auto part = [&](const Vector& v, std::size_t i) {
    return hn::LoadU(tag, reinterpret_cast<const float*>(&v) + i);
  };
  for (std::size_t i = 0; i < sizeof(Vector) / sizeof(float); i += hn::Lanes(tag)) {
    hn::StoreU(operation(tag, part(first, i), part(more, i)...), tag,
               reinterpret_cast<float*>(&first) + i);
  }
  return first;
}

/// a·b + c, rounded once where the processor can. Results may thus differ between processors.
template <class Vector>
HWY_INLINE Vector multiply_add(Vector a, Vector b, Vector c) {
  return by_vectors([](auto /*tag*/, auto x, auto y, auto z) { return hn::MulAdd(x, y, z); }, a, b,
                    c);
}

#include "gpu/core/pixels/colour_maths-inl.hpp"

/// At a multiple of kPixels in a row, whose padding takes any excess.
HWY_INLINE Colour load(const void* pixels) {
  Colour c;
  std::memcpy(&c, pixels, sizeof c);
  return c;
}

/// From 0 to 255.
HWY_INLINE Colour load(const Rgba* pixels) {
  const hn::CappedTag<float, kLanes> tag;
  Colour c;
  for (std::size_t i = 0; i < kLanes; i += hn::Lanes(tag)) {
    const auto bytes =
        hn::LoadU(hn::Rebind<u8, decltype(tag)>(), reinterpret_cast<const u8*>(pixels) + i);
    hn::StoreU(hn::ConvertTo(tag, hn::PromoteTo(hn::RebindToSigned<decltype(tag)>(), bytes)), tag,
               reinterpret_cast<float*>(&c) + i);
  }
  return c;
}

/// Floats go past the cache; hwy::FlushStream must follow.
template <class Pixel>
HWY_INLINE void store(Colour c, Pixel* pixels, Rounding rounding = Rounding::kNearest) {
  const hn::CappedTag<float, kLanes> tag;
  if constexpr (std::is_same_v<Pixel, Rgba>) {
    const Colour codes = rounding == Rounding::kNearest ? wide::within(c, 0, 255)
                                                        : wide::whole_codes(c, 255, rounding);
    for (std::size_t i = 0; i < kLanes; i += hn::Lanes(tag)) {
      const hn::Rebind<u8, decltype(tag)> bytes;
      hn::StoreU(hn::DemoteTo(bytes, hn::NearestInt(hn::LoadU(
                                         tag, reinterpret_cast<const float*>(&codes) + i))),
                 bytes, reinterpret_cast<u8*>(pixels) + i);
    }
  } else {
    alignas(Colour) std::array<gridlens::Colour, kPixels> parts{};
    std::memcpy(parts.data(), &c, sizeof c);
    for (gridlens::Colour& part : parts) part = widened(narrowed<Pixel>(part));
    for (std::size_t i = 0; i < kLanes; i += hn::Lanes(tag)) {
      hn::Stream(hn::Load(tag, reinterpret_cast<const float*>(parts.data()) + i), tag,
                 reinterpret_cast<float*>(pixels) + i);
    }
  }
}

}  // namespace gridlens::HWY_NAMESPACE::wide
HWY_AFTER_NAMESPACE();

#endif
