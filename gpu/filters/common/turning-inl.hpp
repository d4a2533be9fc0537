// Transposes a tile that is in the cache. Compiled once for each Highway target.
#if defined(GRIDLENS_CPU_TURNING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef GRIDLENS_CPU_TURNING_INL
#undef GRIDLENS_CPU_TURNING_INL
#else
#define GRIDLENS_CPU_TURNING_INL
#endif

#include "gpu/core/remap.hpp"
#include "gpu/filters/common/pixels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gridlens::HWY_NAMESPACE {

/// Transposes the 4×4 pixels at (x, y) of one view to (y, x) of the other.
HWY_INLINE void transpose_patch(View<i32> from, View<i32> to, int x, int y) {
#if HWY_TARGET == HWY_SCALAR
  for (int i = 0; i < 16; ++i) to(y + (i % 4), x + (i / 4)) = from(x + (i / 4), y + (i % 4));
#else
  const hn::Full128<i32> d;
  const auto row0 = hn::Load(d, &from(x, y));
  const auto row1 = hn::Load(d, &from(x, y + 1));
  const auto row2 = hn::Load(d, &from(x, y + 2));
  const auto row3 = hn::Load(d, &from(x, y + 3));
  const auto left_even = hn::InterleaveLower(d, row0, row2);
  const auto left_odd = hn::InterleaveLower(d, row1, row3);
  const auto right_even = hn::InterleaveUpper(d, row0, row2);
  const auto right_odd = hn::InterleaveUpper(d, row1, row3);
  hn::Store(hn::InterleaveLower(d, left_even, left_odd), d, &to(y, x));
  hn::Store(hn::InterleaveUpper(d, left_even, left_odd), d, &to(y, x + 1));
  hn::Store(hn::InterleaveLower(d, right_even, right_odd), d, &to(y, x + 2));
  hn::Store(hn::InterleaveUpper(d, right_even, right_odd), d, &to(y, x + 3));
#endif
}

HWY_INLINE void transpose_tile(View<i32> from, View<i32> to, int height) {
  for (int y = 0; y < height; y += 4) {
    for (int x = 0; x < kTurnedTile; x += 4) transpose_patch(from, to, x, y);
  }
}

}  // namespace gridlens::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
