// Resize and shift.
#include <algorithm>
#include <array>
#include "gpu/filters/resize/taps.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/resize/cpu.cpp"
#include <hwy/foreach_target.h>

#include "gpu/filters/common/wide-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gridlens::HWY_NAMESPACE {
namespace {

/// Each source row that is needed is sampled across once, and two of those are then mixed.
template <class Pixel, bool Opaque>
HWY_FLATTEN void sample_as(const Pass& pass, const Share& share) {
  const auto in = view_as<Pixel>(share.in, pass.in);
  const auto out = view_as<Pixel>(share.out, pass.out);
  const auto [columns, rows] = sampled_axes(pass);
  const auto lines = view_as<Colour>(share.scratch, {out.width, 2});
  auto* const across = reinterpret_cast<Taps*>(lines.row(2));
  for (int x = 0; x < out.pitch; ++x) across[x] = columns.taps(x);

  constexpr int kNone = -2;
  std::array<std::pair<int, Colour*>, 2> held{{{kNone, lines.row(0)}, {kNone, lines.row(1)}}};
  const int width = round_up(out.width, wide::kPixels);
  const bool nearest = rows.sampler == Sampler::kNearest;
  const Rounding rounding = pass.rounding;
  const auto store_row = [&](int y, const auto& mixed_at) {
    for (int x = 0; x < width; x += wide::kPixels) {
      const wide::Colour c = mixed_at(x);
      wide::store(nearest ? c : wide::Weighting{Opaque}.blend(c, kFull<Pixel>), &out(x, y),
                  rounding);
    }
  };
  for (int y = share.first_row; y < share.end_row; ++y) {
    const Taps down = rows.taps(y);
    if (rows.sampler == Sampler::kHardware) {
      for (int x = 0; x < width; ++x) lines(x, 0) = sampled_as_texture(in, across[x], down, Opaque);
      store_row(y, [&](int x) { return wide::load(&lines(x, 0)); });
      continue;
    }
    if (held[1].first == down.index[0]) std::swap(held[0], held[1]);
    for (std::size_t tap = 0; tap < (down.weight[1] == 0 ? 1U : 2U); ++tap) {
      if (std::exchange(held[tap].first, down.index[tap]) == down.index[tap]) continue;
      Colour* const line = held[tap].second;
      for (int x = 0; x < width; ++x) {
        line[x] = sampled_across(in, across[x], down.index[tap], rows.sampler, Opaque);
      }
    }
    store_row(y, [&](int x) {
      return wide::mixed(wide::load(held[0].second + x), wide::load(held[1].second + x),
                         down.weight);
    });
  }
}

template <class Pixel>
void sample_of(const Pass& pass, const Share& share) {
  pass.opaque ? sample_as<Pixel, true>(pass, share) : sample_as<Pixel, false>(pass, share);
}

void sample(const Pass& pass, const Share& share) {
  with_pixel_type(pass.in_format, [&](auto pixel) { sample_of<decltype(pixel)>(pass, share); });
  hwy::FlushStream();
}

}  // namespace
}  // namespace gridlens::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gridlens {

HWY_EXPORT(sample);

CpuKernel filters::resize::cpu_kernel(const Pass& pass) {
  // Scratch for two rows of colours and one of taps.
  return {HWY_DYNAMIC_DISPATCH(sample), 1,
          padded_bytes({pass.out.width, 1}, (sizeof(Taps) + (2 * sizeof(Colour))) / sizeof(i32))};
}

}  // namespace gridlens
#endif
