// A picture's moments, and the grey along their axis.
#include <array>

#include "gpu/filters/grey/grey.hpp"
#include "gpu/filters/grey/principal_axis.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/grey/cpu.cpp"
#include <hwy/foreach_target.h>

#include "gpu/filters/common/pixels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gridlens::HWY_NAMESPACE {
namespace {

HWY_INLINE void add_channel(Ints channel, Ints next, Ints& sum, Ints& squares, Ints& products) {
  sum = hn::Add(sum, channel);
  squares = hn::Add(squares, hn::Mul(channel, channel));
  products = hn::Add(products, hn::Mul(channel, next));
}

HWY_INLINE i32 total(Ints lanes) { return hn::GetLane(hn::SumOfLanes(IntTag(), lanes)); }

void add_bytes(const Pass& pass, const Share& share, Moments& moments) {
  constexpr int kRun = 1 << 15;  // The squares of so many bytes fit a word.
  const auto in = view_as<i32>(share.in, pass.in);
  const Ints mask = splat(static_cast<i32>(pass.point.mask));
  const Ints zero = splat(0);
  for (int y = share.first_row; y < share.end_row; ++y) {
    for (int left = 0; left < in.width; left += kRun) {
      // Each has its own name, as a scalable vector cannot be in an array.
      Ints count = zero;
      Ints sum_r = zero, sum_g = zero, sum_b = zero;  // NOLINT(readability-isolate-declaration)
      Ints rr = zero, gg = zero, bb = zero;           // NOLINT(readability-isolate-declaration)
      Ints rg = zero, gb = zero, br = zero;           // NOLINT(readability-isolate-declaration)
      for (int x = left; x < std::min(left + kRun, in.width); x += lanes()) {
        const Ints pixels = load(&in(x, y));
        const auto counts = hn::And(hn::Gt(byte_of(pixels, 3), zero),
                                    hn::Lt(hn::Iota(IntTag(), x), splat(in.width)));
        const Ints kept = hn::IfThenElseZero(counts, hn::And(pixels, mask));
        count = hn::Add(count, hn::IfThenElseZero(counts, splat(1)));
        add_channel(byte_of(kept, 0), byte_of(kept, 1), sum_r, rr, rg);
        add_channel(byte_of(kept, 1), byte_of(kept, 2), sum_g, gg, gb);
        add_channel(byte_of(kept, 2), byte_of(kept, 0), sum_b, bb, br);
      }
      const std::array totals{total(count), total(sum_r), total(sum_g), total(sum_b), total(rr),
                              total(gg),    total(bb),    total(rg),    total(gb),    total(br)};
      for (std::size_t i = 0; i < totals.size(); ++i) moments[i] += totals[i];
    }
  }
}

void add_floats(const Pass& pass, const Share& share, Moments& moments) {
  using Doubles = double __attribute__((vector_size(32)));
  const auto in = view_as<Colour>(share.in, pass.in);
  for (int y = share.first_row; y < share.end_row; ++y) {
    // As add_moments does it, with a 1 in alpha's place to count by.
    Doubles sums{};
    Doubles squares{};
    Doubles products{};
    for (int x = 0; x < in.width; ++x) {
      const Colour c = kept_channels(in(x, y), pass.point.mask);
      const Colour zero = c * 0.F;
      if (c[3] == 0 || std::isnan(zero[0] + zero[1] + zero[2])) continue;
      const Doubles v = __builtin_convertvector(with_alpha_of(c, all(1)), Doubles);
      sums += v;
      squares += v * v;
      products += v * Doubles{v[1], v[2], v[0], v[3]};
    }
    moments[0] += sums[3];
    for (std::size_t i = 0; i < 3; ++i) {
      moments[1 + i] += sums[i];
      moments[4 + i] += squares[i];
      moments[7 + i] += products[i];
    }
  }
}

void sum_moments(const Pass& pass, const Share& share) {
  Moments& moments = *new (share.scratch) Moments{};
  is_float(pass.in_format) ? add_floats(pass, share, moments) : add_bytes(pass, share, moments);
}

void bytes_on_axis(const Pass& pass, const Share& share) {
  const auto axis = std::bit_cast<Axis>(*static_cast<const Statistics*>(share.statistics));
  const auto in = view_as<i32>(share.in, pass.in);
  const auto out = view_as<i32>(share.out, pass.out);
  const Colour weights = kept_channels(byte_weights(axis, pass.rounding), pass.point.mask);
  for (int y = share.first_row; y < share.end_row; ++y) {
    for (int x = 0; x < in.width; x += lanes()) {
      const Ints pixels = load(&in(x, y));
      Floats value = splat(weights[3]);
      for (int c = 0; c < 3; ++c) {
        value = hn::Add(value, hn::Mul(to_floats(byte_of(pixels, c)), splat(weights[c])));
      }
      const Ints code = hn::NearestInt(hn::Min(hn::Max(value, splat(0.F)), splat(255.F)));
      store(pack(code, code, code, hn::ShiftRight<24>(pixels)), &out(x, y));
    }
  }
  hwy::FlushStream();
}

}  // namespace
}  // namespace gridlens::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gridlens {

namespace {

constexpr std::size_t kScratchWords = 32;
static_assert(sizeof(Moments) <= kScratchWords * sizeof(i32));

Statistics find_axis(const Pass& /*pass*/, const i32* scratch, int shares, void* /*sums*/) {
  Moments whole{};
  for (int share = 0; share < shares; ++share, scratch += kScratchWords) {
    std::ranges::transform(whole, *reinterpret_cast<const Moments*>(scratch), whole.begin(),
                           std::plus());
  }
  return std::bit_cast<Statistics>(principal_axis(whole));
}

template <class Pixel>
[[gnu::flatten]] void floats_on_axis(const Pass& pass, const Share& share) {
  const auto in = view_as<Pixel>(share.in, pass.in);
  const auto axis = std::bit_cast<Axis>(*static_cast<const Statistics*>(share.statistics));
  fill_share<Pixel>(pass, share, [=, mask = pass.point.mask](int x, int y) {
    return narrowed<Pixel>(grey_along(widened(in(x, y)), mask, axis));
  });
}

}  // namespace

HWY_EXPORT(sum_moments);
HWY_EXPORT(bytes_on_axis);

CpuKernel filters::grey::cpu_kernel(const Pass& pass) {
  if (pass.prepares) return {HWY_DYNAMIC_DISPATCH(sum_moments), 1, kScratchWords, find_axis};
  if (!is_float(pass.in_format)) return {HWY_DYNAMIC_DISPATCH(bytes_on_axis)};
  return {pass.in_format == Format::kHalf ? floats_on_axis<Halves> : floats_on_axis<Colour>};
}

}  // namespace gridlens
#endif
