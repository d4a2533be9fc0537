// A picture's moments, and 8-bit grey along their axis.
#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/backends/cpu/principal_axis.cpp"
#include <hwy/foreach_target.h>

#include "gpu/backends/cpu/pixels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gridlens::HWY_NAMESPACE {
namespace {

HWY_INLINE void add_channel(Ints channel, Ints next, Ints& sum, Ints& squares, Ints& products) {
  sum = hn::Add(sum, channel);
  squares = hn::Add(squares, hn::Mul(channel, channel));
  products = hn::Add(products, hn::Mul(channel, next));
}

HWY_INLINE i32 total(Ints lanes) { return hn::GetLane(hn::SumOfLanes(IntTag(), lanes)); }

void add_bytes(const Pass& pass, const Share& share) {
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
      for (std::size_t i = 0; i < totals.size(); ++i) (*share.moments)[i] += totals[i];
    }
  }
}

void add_floats(const Pass& pass, const Share& share) {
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
    Moments& moments = *share.moments;
    moments[0] += sums[3];
    for (std::size_t i = 0; i < 3; ++i) {
      moments[1 + i] += sums[i];
      moments[4 + i] += squares[i];
      moments[7 + i] += products[i];
    }
  }
}

void moments(const Pass& pass, const Share& share) {
  is_float(pass.in_format) ? add_floats(pass, share) : add_bytes(pass, share);
}

void grey(const Pass& pass, const Share& share) {
  const auto in = view_as<i32>(share.in, pass.in);
  const auto out = view_as<i32>(share.out, pass.out);
  const Colour weights = kept_channels(byte_weights(*share.axis, pass.rounding), pass.point.mask);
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

HWY_EXPORT(moments);
HWY_EXPORT(grey);

void moment_rows(const Pass& pass, const Share& share) {
  HWY_DYNAMIC_DISPATCH(moments)(pass, share);
}

void principal_grey_rows(const Pass& pass, const Share& share) {
  HWY_DYNAMIC_DISPATCH(grey)(pass, share);
}

}  // namespace gridlens
#endif
