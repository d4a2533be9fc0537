// Vectors of pixels, one to a 32-bit lane. Compiled once for each Highway target.
#if defined(GRIDLENS_CPU_PIXELS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GRIDLENS_CPU_PIXELS_INL
#undef GRIDLENS_CPU_PIXELS_INL
#else
#define GRIDLENS_CPU_PIXELS_INL
#endif

#include <hwy/cache_control.h>
#include <hwy/highway.h>

#include "gpu/filters/common/cpu_kernel.hpp"

HWY_BEFORE_NAMESPACE();
namespace gridlens::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using IntTag = hn::CappedTag<i32, 16>;
using FloatTag = hn::Rebind<float, IntTag>;
using WordTag = hn::Rebind<u32, IntTag>;
using Ints = hn::Vec<IntTag>;
using Floats = hn::Vec<FloatTag>;

HWY_INLINE int lanes() { return static_cast<int>(hn::Lanes(IntTag())); }
HWY_INLINE Ints splat(i32 value) { return hn::Set(IntTag(), value); }
HWY_INLINE Floats splat(float value) { return hn::Set(FloatTag(), value); }
HWY_INLINE Floats to_floats(Ints v) { return hn::ConvertTo(FloatTag(), v); }

HWY_INLINE Ints byte_of(Ints pixels, int index) {
  return hn::And(hn::ShiftRightSame(pixels, 8 * index), splat(255));
}

HWY_INLINE Ints pack(Ints r, Ints g, Ints b, Ints a) {
  return hn::Or(hn::Or(r, hn::ShiftLeft<8>(g)), hn::Or(hn::ShiftLeft<16>(b), hn::ShiftLeft<24>(a)));
}

/// Pixels are i32 (RGBA), u16 (grey and alpha) or u8 (grey).
template <class Pixel>
HWY_INLINE Ints load(const Pixel* pixels) {
  if constexpr (sizeof(Pixel) == 4) {
    return hn::LoadU(IntTag(), pixels);
  } else {
    return hn::PromoteTo(IntTag(), hn::LoadU(hn::Rebind<Pixel, IntTag>(), pixels));
  }
}

/// Stores RGBA pixels, or as much of grey ones as the format holds. RGBA goes past the cache,
/// which spares reading each line before it is overwritten; hwy::FlushStream must follow.
template <class Pixel>
HWY_INLINE void store(Ints rgba, Pixel* pixels) {
  if constexpr (sizeof(Pixel) == 4) {
    hn::Stream(rgba, IntTag(), pixels);
  } else {
    const hn::Rebind<Pixel, IntTag> narrow;
    const auto words = hn::BitCast(WordTag(), rgba);
    hn::StoreU(hn::TruncateTo(narrow, hn::ShiftRight<sizeof(Pixel) == 2 ? 16 : 0>(words)), narrow,
               pixels);
  }
}

HWY_INLINE Ints apply(const PointOp& op, Rounding rounding, Ints pixels) {
  pixels = hn::And(pixels, splat(static_cast<i32>(op.mask)));
  if (!op.grey) return pixels;
  const Floats red = hn::Mul(to_floats(byte_of(pixels, 0)), splat(op.red));
  const Floats green = hn::Mul(to_floats(byte_of(pixels, 1)), splat(op.green));
  const Floats blue = hn::Mul(to_floats(byte_of(pixels, 2)), splat(op.blue));
  Floats value = hn::Mul(hn::Add(hn::Add(red, green), blue), splat(op.scale));
  value = hn::Min(hn::Max(value, splat(0.F)), splat(255.F));
  if (rounding == Rounding::kUp) {
    value = hn::Ceil(value);
  } else if (rounding != Rounding::kNearest) {
    value = hn::Floor(value);
  }
  const Ints grey = hn::NearestInt(value);
  return pack(grey, grey, grey, hn::ShiftRight<24>(pixels));
}

}  // namespace gridlens::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
