// The transpose, with a PointOp applied as the bytes are loaded.
#include <algorithm>
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/transpose/cpu.cpp"
#include <hwy/foreach_target.h>

#include "gpu/filters/common/turning-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gridlens::HWY_NAMESPACE {
namespace {

// Memory is touched only in whole rows of a tile; the turning happens between two tiles that stay
// in the first-level cache. Row padding is as wide as a tile, so no tile needs cutting.
template <class Pixel>
void transpose_to(const Pass pass, const Share& share) {
  static_assert(kTurnedTile == kRowAlignment);
  using Tile = std::array<i32, std::size_t{kTurnedTile} * kTurnedTile>;
  constexpr Size kTileSize{kTurnedTile, kTurnedTile};
  alignas(64) Tile upright_pixels{};
  alignas(64) Tile turned_pixels{};
  const auto upright = view_of(upright_pixels.data(), kTileSize);
  const auto turned = view_of(turned_pixels.data(), kTileSize);
  const auto in = view_as<i32>(share.in, pass.in);
  const auto out = view_as<Pixel>(share.out, pass.out);

  for (int top = 0; top < in.height; top += kTurnedTile) {
    const int height = std::min(kTurnedTile, in.height - top);
    for (int left = share.first_row; left < share.end_row; left += kTurnedTile) {
      const int next = left + kTurnedTile < share.end_row ? left + kTurnedTile : left;
      for (int y = 0; y < height; ++y) {
        for (int x = 0; x < kTurnedTile; x += lanes()) {
          __builtin_prefetch(&in(next + x, top + y), 0, 2);
          const Ints pixels = apply(pass.point, pass.rounding, load(&in(left + x, top + y)));
          hn::Store(pixels, IntTag(), &upright(x, y));
        }
      }
      transpose_tile(upright, turned, height);
      for (int y = 0; y < std::min(kTurnedTile, share.end_row - left); ++y) {
        for (int x = 0; x < kTurnedTile; x += lanes()) {
          store(load(&turned(x, y)), &out(top + x, left + y));
        }
      }
    }
  }
}

void transpose_bytes(const Pass& pass, const Share& share) {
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

namespace {

/// In strips of a few rows, so that each line of the cache that is read is used up.
void transpose_floats(const Pass& pass, const Share& share) {
  constexpr int kStrip = 8;
  const auto in = view_as<Colour>(share.in, pass.in);
  const auto out = view_as<Colour>(share.out, pass.out);
  for (int top = share.first_row; top < share.end_row; top += kStrip) {
    for (int x = 0; x < out.width; ++x) {
      __builtin_prefetch(&in(top, std::min(x + 16, out.width - 1)));
      for (int y = top; y < std::min(top + kStrip, share.end_row); ++y) out(x, y) = in(y, x);
    }
  }
}

}  // namespace

HWY_EXPORT(transpose_bytes);

CpuKernel filters::transpose::cpu_kernel(const Pass& pass) {
  if (is_float(pass.in_format)) return {transpose_floats};
  return {HWY_DYNAMIC_DISPATCH(transpose_bytes), kTurnedTile};
}

}  // namespace gridlens
#endif
