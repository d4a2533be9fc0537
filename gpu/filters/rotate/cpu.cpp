// A slant, in tiles whose inputs stay in the cache.
#include "gpu/filters/rotate/slant.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/rotate/cpu.cpp"
#include <hwy/foreach_target.h>

#include "gpu/filters/common/pixels-inl.hpp"
#include "gpu/filters/common/wide-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gridlens::HWY_NAMESPACE {
namespace {

constexpr int kTile = kRowAlignment;

/// The samples of a tile's row, from a pixel near the first.
struct Run {
  Run(const Slant& slant, int x, int y) : Run(slant.place_of(x, y), slant.across) {}
  Run(Point first, Point step)
      : pixel{static_cast<int>(std::floor(first.x)), static_cast<int>(std::floor(first.y))},
        u(static_cast<float>(first.x - pixel.x)),
        v(static_cast<float>(first.y - pixel.y)),
        du(static_cast<float>(step.x)),
        dv(static_cast<float>(step.y)) {}

  /// Whether all that it reads lies in the picture, with a pixel to spare.
  [[nodiscard]] bool is_within(Size picture) const {
    const Region inner{{2, 2}, {picture.width - 5, picture.height - 5}};
    return inner.contains(pixel.x, pixel.y) &&
           inner.contains(pixel.x + static_cast<int>(kTile * du),
                          pixel.y + static_cast<int>(kTile * dv));
  }

  Index pixel;
  float u, v, du, dv;
};

/// For opaque bytes to the nearest code, with one pixel to a lane.
HWY_INLINE void sample_inner_bytes(View<const i32> in, const Run& run, i32* out) {
  const i32* const origin = &in(run.pixel.x, run.pixel.y);
  const auto mix = [](Floats first, Floats second, Floats weight) {
    return hn::MulAdd(hn::Sub(second, first), weight, first);
  };
  for (int x = 0; x < kTile; x += lanes()) {
    const Floats along = to_floats(hn::Iota(IntTag(), x));
    const Floats u = hn::MulAdd(along, splat(run.du), splat(run.u));
    const Floats v = hn::MulAdd(along, splat(run.dv), splat(run.v));
    const auto whole = [](Floats place) { return hn::ConvertTo(IntTag(), hn::Floor(place)); };
    const Ints offset = hn::Add(hn::Mul(whole(v), splat(in.pitch)), whole(u));
    const auto corner = [&](int step) { return hn::GatherIndex(IntTag(), origin + step, offset); };
    const std::array corners{corner(0), corner(1), corner(in.pitch), corner(in.pitch + 1)};
    const auto channel = [&](int c) {
      const auto row = [&](std::size_t first) {
        return mix(to_floats(byte_of(corners[first], c)), to_floats(byte_of(corners[first + 1], c)),
                   hn::Sub(u, hn::Floor(u)));
      };
      return hn::NearestInt(mix(row(0), row(2), hn::Sub(v, hn::Floor(v))));
    };
    store(pack(channel(0), channel(1), channel(2), splat(255)), out + x);
  }
}

template <class Pixel>
HWY_FLATTEN void sample_run(const Pass& pass, View<const Pixel> in, const Run& run, Pixel* out) {
  std::array<Colour, kTile> line{};
  for (float along = 0; Colour& c : line) {
    c = sample_near(in, run.pixel, run.u + (along * run.du), run.v + (along * run.dv), pass.border,
                    pass.opaque);
    ++along;
  }
  for (int x = 0; x < kTile; x += wide::kPixels) {
    wide::store(wide::load(line.data() + x), out + x, pass.rounding);
  }
}

void slant(const Pass& pass, const Share& share) {
  const bool plain =
      !is_float(pass.in_format) && pass.opaque && pass.rounding == Rounding::kNearest;
  for (int top = share.first_row; top < share.end_row; top += kTile) {
    for (int left = 0; left < pass.out.width; left += kTile) {
      for (int y = top; y < std::min(top + kTile, share.end_row); ++y) {
        const Run run(pass.arguments.as<Slant>(), left, y);
        if (plain && run.is_within(pass.in)) {
          sample_inner_bytes(view_as<i32>(share.in, pass.in), run,
                             &view_as<i32>(share.out, pass.out)(left, y));
          continue;
        }
        with_pixel_type(pass.in_format, [&]<class Pixel>(Pixel) {
          sample_run(pass, view_as<Pixel>(share.in, pass.in), run,
                     &view_as<Pixel>(share.out, pass.out)(left, y));
        });
      }
    }
  }
  hwy::FlushStream();
}

}  // namespace
}  // namespace gridlens::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gridlens {

HWY_EXPORT(slant);

CpuKernel filters::rotate::cpu_kernel(const Pass& /*pass*/) {
  return {HWY_DYNAMIC_DISPATCH(slant)};
}

}  // namespace gridlens
#endif
