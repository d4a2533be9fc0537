// A Remap. At 8 bits its curves are a table.
#include <algorithm>
#include <array>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/common/remap/cpu.cpp"
#include <hwy/foreach_target.h>

// This must follow foreach_target.h.
#include <hwy/contrib/math/math-inl.h>

#include "gpu/filters/common/turning-inl.hpp"
#include "gpu/filters/common/wide-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gridlens::HWY_NAMESPACE::wide {
namespace {

template <class Function>
HWY_INLINE Colour each_part(Colour c, const Function& function) {
  return by_lanes([&](int i) { return function(c[i]); });
}
HWY_INLINE Colour part_of(Colour c, int channel) {
  return by_lanes([&](int i) { return c[(i & ~3) + channel]; });
}
HWY_INLINE Colour colour_of(float red, float green, float blue) {
  const std::array parts{red, green, blue, 1.F};
  return by_lanes([&](int i) { return parts[static_cast<std::size_t>(i % 4)]; });
}

/// For an exponent of at most 3. What would overflow is infinite.
HWY_INLINE Colour power(Colour c, float exponent) {
  const auto natural = [](auto tag, auto base, auto factor) {
    return hn::Exp(tag, hn::Mul(hn::Log(tag, base), factor));
  };
  const float most = exponent > 1 ? 1e15F : std::numeric_limits<float>::max();
  return where_above(c, most, all(std::numeric_limits<float>::infinity()),
                     by_vectors(natural, wide::within(c, 1e-6F, most), all(exponent)));
}

#include "gpu/filters/common/remap/curves-inl.hpp"

/// Writes runs of 8-bit pixels, recoloured.
class ByteWriter {
 public:
  ByteWriter(const Pass& pass, const Share& share)
      : remap_(pass.arguments.as<Remap>()), rounding_(pass.rounding) {
    for (int code = 0; code < kCodes && remap_.curve_count > 0; ++code) {
      const Colour entry = table_entry(all(static_cast<float>(code)), remap_, rounding_,
                                       share.statistics, share.sums);
      for (int c = 0; c < 3; ++c) {
        const auto index = static_cast<std::size_t>((i64{c} * kCodes) + code);
        if (remap_.saturation() == 1) {
          bytes_[index] = static_cast<u8>(entry[c]);
        } else {
          parts_[index][c] = entry[c];
        }
      }
    }
  }

  /// Of kTurnedTile pixels.
  void write(i32* run, i32* out) const {
    if (remap_.saturation() != 1) {
      saturate(reinterpret_cast<Rgba*>(run));
    } else if (remap_.curve_count > 0) {
      GRIDLENS_UNROLL
      for (Rgba& p : std::span(reinterpret_cast<Rgba*>(run), kTurnedTile)) {
        p.r = bytes_[p.r];
        p.g = bytes_[kCodes + p.g];
        p.b = bytes_[(2 * kCodes) + p.b];
      }
    }
    for (int x = 0; x < kTurnedTile; x += lanes()) {
      HWY_NAMESPACE::store(HWY_NAMESPACE::load(run + x), out + x);
    }
  }

 private:
  static constexpr int kCodes = 256;

  void saturate(Rgba* run) const {
    const float saturation = remap_.saturation();
    const Rounding rounding = rounding_;
    std::array<gridlens::Colour, kTurnedTile> looked_up;
    std::transform(run, run + kTurnedTile, looked_up.begin(), [&](Rgba p) {
      return parts_[p.r] + parts_[kCodes + p.g] + parts_[(2 * kCodes) + p.b];
    });
    for (int x = 0; x < kTurnedTile; x += kPixels) {
      store(with_alpha_of(saturated(load(looked_up.data() + x), saturation), load(run + x)),
            run + x, rounding);
    }
  }

  Remap remap_;
  Rounding rounding_;
  // For red, green and blue in turn.
  std::array<u8, std::size_t{3} * kCodes> bytes_{};
  std::array<gridlens::Colour, std::size_t{3} * kCodes>
      parts_{};  ///< Each has only its own channel.
};

/// Up to kTurnedTile pixels, in the direction in which the Remap walks the input's rows.
HWY_INLINE void read_run(const i32* first, int step, int count, i32* run) {
  int x = 0;
  for (; x + lanes() <= count; x += lanes()) {
    const Ints pixels = step > 0
                            ? HWY_NAMESPACE::load(first + x)
                            : hn::Reverse(IntTag(), HWY_NAMESPACE::load(first - x - lanes() + 1));
    hn::Store(pixels, IntTag(), run + x);
  }
  for (; x < count; ++x) run[x] = first[i64{step} * x];
}

void remap_bytes(const Pass& pass, const Share& share) {
  using Tile = std::array<i32, std::size_t{kTurnedTile} * kTurnedTile>;
  alignas(64) Tile upright_pixels{};
  alignas(64) Tile turned_pixels{};
  const auto upright = view_of(upright_pixels.data(), {kTurnedTile, kTurnedTile});
  const auto turned = view_of(turned_pixels.data(), {kTurnedTile, kTurnedTile});
  const auto in = view_as<i32>(share.in, pass.in);
  const auto out = view_as<i32>(share.out, pass.out);
  const Remap remap = pass.arguments.as<Remap>();
  const ByteWriter writer(pass, share);
  const auto source = [&](int x, int y) {
    const Index from = remap.source(x, y);
    return &in(from.x, from.y);
  };
  const int rows_at_once = remap.transposed ? kTurnedTile : 1;
  for (int top = share.first_row; top < share.end_row; top += rows_at_once) {
    const int height = std::min(rows_at_once, share.end_row - top);
    for (int left = 0; left < out.width; left += kTurnedTile) {
      const int width = std::min(kTurnedTile, out.width - left);
      if (remap.transposed) {
        for (int i = 0; i < width; ++i) {
          const int ahead = std::min(left + i + kTurnedTile, out.width - 1);
          for (int y = 0; y < height; y += 16) __builtin_prefetch(source(ahead, top + y), 0, 2);
          read_run(source(left + i, top), remap.step.x, height, upright.row(i));
        }
        transpose_tile(upright, turned, width);
      } else {
        read_run(source(left, top), remap.step.x, width, turned.data);
      }
      for (int i = 0; i < height; ++i) writer.write(turned.row(i), &out(left, top + i));
    }
  }
}

template <class Pixel>
void remap_floats(const Pass& pass, const Share& share) {
  constexpr int kRun = 16;
  const auto in = view_as<gridlens::Colour>(share.in, pass.in);
  const auto out = view_as<Pixel>(share.out, pass.out);
  const Remap remap = pass.arguments.as<Remap>();
  const Curve curve = resolved(remap.curves[0], share.statistics);
  // Turned, a few rows at once use up each line of the cache that is read.
  const int rows_at_once = remap.transposed ? 16 : 1;
  std::array<gridlens::Colour, kRun> run{};
  for (int top = share.first_row; top < share.end_row; top += rows_at_once) {
    for (int left = 0; left < out.width; left += kRun) {
      for (int y = top; y < std::min(top + rows_at_once, share.end_row); ++y) {
        for (int x = 0; x < std::min(kRun, out.width - left); ++x) {
          const Index from = remap.source(left + x, y);
          run[static_cast<std::size_t>(x)] = in(from.x, from.y);
        }
        for (int x = 0; x < kRun; x += kPixels) {
          const Colour c = load(run.data() + x);
          store(remap.curve_count > 0 ? recoloured(c, curve, pass.light, share.sums) : c,
                &out(left + x, y));
        }
      }
    }
  }
}

void run_remap(const Pass& pass, const Share& share) {
  if (is_float(pass.in_format)) {
    with_float_type(pass.in_format,
                    [&](auto pixel) { remap_floats<decltype(pixel)>(pass, share); });
  } else {
    remap_bytes(pass, share);
  }
  hwy::FlushStream();
}

}  // namespace
}  // namespace gridlens::HWY_NAMESPACE::wide

namespace gridlens::HWY_NAMESPACE {
using wide::run_remap;
}  // namespace gridlens::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gridlens {

HWY_EXPORT(run_remap);

CpuKernel filters::common::remap_cpu_kernel(const Pass& /*pass*/) {
  return {HWY_DYNAMIC_DISPATCH(run_remap)};
}

}  // namespace gridlens
#endif
