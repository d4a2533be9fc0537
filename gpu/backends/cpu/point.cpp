// Channels, grey and transpose.
#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/backends/cpu/point.cpp"
#include <hwy/foreach_target.h>

#include "gpu/backends/cpu/pixels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gridlens::HWY_NAMESPACE {
namespace {

template <class Pixel>
void point_to(const Pass pass, const Share& share) {
  const auto in = view_as<i32>(share.in, pass.in);
  const auto out = view_as<Pixel>(share.out, pass.out);
  for (int y = share.first_row; y < share.end_row; ++y) {
    for (int x = 0; x < in.width; x += lanes()) {
      store(apply(pass.point, pass.rounding, load(&in(x, y))), &out(x, y));
    }
  }
}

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
    for (int x = 0; x < kCpuTile; x += 4) transpose_patch(from, to, x, y);
  }
}

// Memory is touched only in whole rows of a tile; the turning happens between two tiles that stay
// in the first-level cache. Row padding is as wide as a tile, so no tile needs cutting.
template <class Pixel>
void transpose_to(const Pass pass, const Share& share) {
  static_assert(kCpuTile == kRowAlignment);
  using Tile = std::array<i32, std::size_t{kCpuTile} * kCpuTile>;
  constexpr Size kTileSize{kCpuTile, kCpuTile};
  alignas(64) Tile upright_pixels{};
  alignas(64) Tile turned_pixels{};
  const auto upright = view_of(upright_pixels.data(), kTileSize);
  const auto turned = view_of(turned_pixels.data(), kTileSize);
  const auto in = view_as<i32>(share.in, pass.in);
  const auto out = view_as<Pixel>(share.out, pass.out);

  for (int top = 0; top < in.height; top += kCpuTile) {
    const int height = std::min(kCpuTile, in.height - top);
    for (int left = share.first_row; left < share.end_row; left += kCpuTile) {
      const int next = left + kCpuTile < share.end_row ? left + kCpuTile : left;
      for (int y = 0; y < height; ++y) {
        for (int x = 0; x < kCpuTile; x += lanes()) {
          __builtin_prefetch(&in(next + x, top + y), 0, 2);
          const Ints pixels = apply(pass.point, pass.rounding, load(&in(left + x, top + y)));
          hn::Store(pixels, IntTag(), &upright(x, y));
        }
      }
      transpose_tile(upright, turned, height);
      for (int y = 0; y < std::min(kCpuTile, share.end_row - left); ++y) {
        for (int x = 0; x < kCpuTile; x += lanes()) {
          store(load(&turned(x, y)), &out(top + x, left + y));
        }
      }
    }
  }
}

void point(const Pass& pass, const Share& share) {
  switch (pass.out_format) {
    default: point_to<i32>(pass, share); break;
    case Format::kGreyAlpha: point_to<u16>(pass, share); break;
    case Format::kGrey: point_to<u8>(pass, share); break;
  }
  hwy::FlushStream();
}

void transpose(const Pass& pass, const Share& share) {
  switch (pass.out_format) {
    default: transpose_to<i32>(pass, share); break;
    case Format::kGreyAlpha: transpose_to<u16>(pass, share); break;
    case Format::kGrey: transpose_to<u8>(pass, share); break;
  }
  hwy::FlushStream();
}

}  // namespace
}  // namespace gridlens::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gridlens {

HWY_EXPORT(point);
HWY_EXPORT(transpose);

void point_rows(const Pass& pass, const Share& share) { HWY_DYNAMIC_DISPATCH(point)(pass, share); }

void transpose_rows(const Pass& pass, const Share& share) {
  HWY_DYNAMIC_DISPATCH(transpose)(pass, share);
}

}  // namespace gridlens
#endif
