// The CPU's kernels that belong to no one filter: a PointOp, a conversion between storages, and the
// end of a region.
#include <algorithm>
#include <array>
#include "gpu/core/remap.hpp"
#include "gpu/filters/common/point.hpp"
#include "gpu/filters/common/resampling/resampling.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/common/cpu.cpp"
#include <hwy/foreach_target.h>

#include "gpu/filters/common/pixels-inl.hpp"
#include "gpu/filters/common/wide-inl.hpp"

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

void point(const Pass& pass, const Share& share) {
  switch (pass.out_format) {
    default: point_to<i32>(pass, share); break;
    case Format::kGreyAlpha: point_to<u16>(pass, share); break;
    case Format::kGrey: point_to<u8>(pass, share); break;
  }
  hwy::FlushStream();
}

/// A byte has so few values that each is worked out once.
template <class To>
HWY_FLATTEN void convert_bytes(const Pass& pass, const Share& share) {
  const auto in = view_as<Rgba>(share.in, pass.in);
  const auto out = view_as<To>(share.out, pass.out);
  std::array<To, 256> table{};
  for (std::size_t code = 0; code < table.size(); ++code) {
    table[code] = converted<To>(all(static_cast<float>(code)) / 255.F,
                                pass.arguments.as<Conversion>(), pass.rounding);
  }
  for (int y = share.first_row; y < share.end_row; ++y) {
    for (int x = 0; x < in.width; x += wide::kPixels) {
      const auto* const codes = reinterpret_cast<const u8*>(&in(x, y));
      if constexpr (std::is_same_v<To, Rgba>) {
        std::transform(&in(x, y), &in(x + wide::kPixels, y), &out(x, y), [&](Rgba p) {
          return Rgba{table[p.r].r, table[p.g].g, table[p.b].b, table[p.a].a};
        });
      } else {
        const auto* const floats = reinterpret_cast<const float*>(table.data());
        wide::store(wide::by_lanes([&](int i) { return floats[(4 * codes[i]) + (i % 4)]; }),
                    reinterpret_cast<Colour*>(&out(x, y)));
      }
    }
  }
}

template <class To>
HWY_FLATTEN void convert_floats(const Pass& pass, const Share& share) {
  const auto in = view_as<Colour>(share.in, pass.in);
  const auto out = view_as<To>(share.out, pass.out);
  const auto [decodes, encodes] = pass.arguments.as<Conversion>();
  const Rounding rounding = pass.rounding;
  for (int y = share.first_row; y < share.end_row; ++y) {
    for (int x = 0; x < in.width; x += wide::kPixels) {
      wide::store(wide::after(wide::load(&in(x, y)), decodes, encodes) * kFull<To>, &out(x, y),
                  rounding);
    }
  }
}

template <class To>
void convert_to(const Pass& pass, const Share& share) {
  is_float(pass.in_format) ? convert_floats<To>(pass, share) : convert_bytes<To>(pass, share);
}

void convert(const Pass& pass, const Share& share) {
  with_pixel_type(pass.out_format, [&](auto to) { convert_to<decltype(to)>(pass, share); });
  hwy::FlushStream();
}

}  // namespace
}  // namespace gridlens::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gridlens {

namespace {

// These two wait for memory, so a pixel to a vector will do.

[[gnu::flatten]] void point_floats(const Pass& pass, const Share& share) {
  with_float_type(pass.in_format, [&]<class Pixel>(Pixel) {
    fill_share<Pixel>(pass, share,
                      [in = view_as<Pixel>(share.in, pass.in), op = pass.point](int x, int y) {
                        return narrowed<Pixel>(pointwise(widened(in(x, y)), op));
                      });
  });
}

void keep_outside(const Pass& pass, const Share& share) {
  with_host_pixel(pass.in_format, [&]<class Pixel>(Pixel) {
    const auto filtered = view_as<Pixel>(share.in, pass.in);
    const auto given = view_as<Pixel>(share.held, pass.in);
    fill_share<Pixel>(pass, share, [=, region = pass.arguments.as<Region>()](int x, int y) {
      return region.contains(x, y) ? filtered(x, y) : given(x, y);
    });
  });
}

}  // namespace

HWY_EXPORT(point);
HWY_EXPORT(convert);

CpuKernel filters::common::cpu_kernel(const Pass& pass) {
  if (pass.arguments.holds<Conversion>()) return {HWY_DYNAMIC_DISPATCH(convert)};
  if (pass.arguments.holds<Remap>()) return remap_cpu_kernel(pass);
  if (pass.arguments.holds<Resampling>()) return resampling_cpu_kernel(pass);
  if (pass.arguments.holds<Region>()) return {keep_outside};
  return {is_float(pass.in_format) ? point_floats : HWY_DYNAMIC_DISPATCH(point)};
}

}  // namespace gridlens
#endif
