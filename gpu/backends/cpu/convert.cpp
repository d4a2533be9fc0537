// Conversions between storages, and resize and shift.
#include <array>
#include <utility>

#include "gpu/core/sampling.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/backends/cpu/convert.cpp"
#include <hwy/foreach_target.h>

#include "gpu/backends/cpu/wide-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gridlens::HWY_NAMESPACE {
namespace {

/// A byte has so few values that each is worked out once.
template <class To>
HWY_FLATTEN void convert_bytes(const Pass& pass, const Share& share) {
  const auto in = view_as<Rgba>(share.in, pass.in);
  const auto out = view_as<To>(share.out, pass.out);
  std::array<To, 256> table{};
  for (std::size_t code = 0; code < table.size(); ++code) {
    table[code] =
        converted<To>(all(static_cast<float>(code)) / 255.F, pass.conversion, pass.rounding);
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
  const auto [decodes, gain, encodes] = pass.conversion;
  const Rounding rounding = pass.rounding;
  for (int y = share.first_row; y < share.end_row; ++y) {
    for (int x = 0; x < in.width; x += wide::kPixels) {
      wide::store(wide::after(wide::load(&in(x, y)), decodes, gain, encodes) * kFull<To>,
                  &out(x, y), rounding);
    }
  }
}

template <class To>
void convert_to(const Pass& pass, const Share& share) {
  is_float(pass.in_format) ? convert_floats<To>(pass, share) : convert_bytes<To>(pass, share);
}

/// Each source row that is needed is sampled across once, and two of those are then mixed.
template <class Pixel, bool Opaque>
HWY_FLATTEN void sample_as(const Pass& pass, const Share& share) {
  const auto in = view_as<Pixel>(share.in, pass.in);
  const auto out = view_as<Pixel>(share.out, pass.out);
  const SampledAxis columns{in.width, out.width, pass.shift[0], pass.sampler, pass.border};
  const SampledAxis rows{in.height, out.height, pass.shift[1], pass.sampler, pass.border};
  const auto lines = view_as<Colour>(share.scratch, {out.width, 2});
  auto* const across = reinterpret_cast<Taps*>(lines.row(2));
  for (int x = 0; x < out.pitch; ++x) across[x] = columns.taps(x);

  constexpr int kNone = -2;
  std::array<std::pair<int, Colour*>, 2> held{{{kNone, lines.row(0)}, {kNone, lines.row(1)}}};
  const int width = round_up(out.width, wide::kPixels);
  const bool nearest = pass.sampler == Sampler::kNearest;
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
    if (pass.sampler == Sampler::kHardware) {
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

void convert(const Pass& pass, const Share& share) {
  with_pixel_type(pass.out_format, [&](auto to) { convert_to<decltype(to)>(pass, share); });
  hwy::FlushStream();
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

HWY_EXPORT(convert);
HWY_EXPORT(sample);

void convert_rows(const Pass& pass, const Share& share) {
  HWY_DYNAMIC_DISPATCH(convert)(pass, share);
}

void sample_rows(const Pass& pass, const Share& share) {
  HWY_DYNAMIC_DISPATCH(sample)(pass, share);
}

}  // namespace gridlens
#endif
