// Pooling, with a PointOp applied as the pixels are loaded.
#include <algorithm>

#include "gpu/filters/pool/pool.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/pool/cpu.cpp"
#include <hwy/foreach_target.h>

#include "gpu/filters/common/sums-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gridlens::HWY_NAMESPACE {
namespace {

/// The pixels of 2×2 cells. An edge cell that counts its last column twice has the same mean.
struct Quarters {
  const i32* upper;
  const i32* lower;
  int x;
  int width;

  template <class Term>
  [[nodiscard]] HWY_INLINE Ints sum(const Term& term) const {
    return hn::Add(pair(upper, term), pair(lower, term));
  }

  template <class Term>
  [[nodiscard]] HWY_INLINE Ints pair(const i32* row, const Term& term) const {
    Ints left;
    Ints right;
#if HWY_TARGET == HWY_SCALAR
    hn::LoadInterleaved2(IntTag(), row + (i64{2} * x), left, right);
#else
    const Ints first = load(row + (i64{2} * x));
    const Ints second = load(row + (i64{2} * x) + lanes());
    left = hn::ConcatEven(IntTag(), second, first);
    right = hn::ConcatOdd(IntTag(), second, first);
#endif
    right = hn::IfThenElse(hn::Lt(hn::Iota(IntTag(), x), splat(width / 2)), right, left);
    return hn::Add(term(left), term(right));
  }
};

/// Two channels of each pixel, in the halves of its lane.
template <int Shift>
struct ChannelPair {
  HWY_INLINE Ints operator()(Ints pixels) const {
    return hn::And(hn::ShiftRight<Shift>(pixels), splat(0x00FF00FF));
  }
};

/// Without weights, the mean of four is a shift, and two channels fit in a lane.
template <int Shift>
HWY_INLINE Ints plain_mean(const Quarters& cells, RoundingRule rule) {
  const Ints sums = cells.sum(ChannelPair<Shift>());
  const Ints odd =
      hn::And(hn::ShiftRight<2>(sums), splat(static_cast<i32>(rule.ties(4) * 0x10001)));
  const Ints bias = splat(static_cast<i32>((rule.bias(4) - rule.ties(4)) * 0x10001));
  return hn::ShiftLeft<Shift>(ChannelPair<2>()(hn::Add(hn::Add(sums, bias), odd)));
}

using Weighted = Sums<i32, Weighting::kAlpha>;

struct WeightedQuarters {
  struct Term {
    int plane;
    HWY_INLINE Ints operator()(Ints pixels) const { return Weighted::term(pixels, plane); }
  };
  Quarters cells;
  HWY_INLINE Ints operator()(int plane) const { return cells.sum(Term{plane}); }
};

/// The sums of cells, as differences of running totals.
struct Cells {
  const i32* totals;
  i64 pitch;
  const i32* ends;  ///< One past each cell's last column; ends[−1] is where the first begins.

  HWY_INLINE Ints operator()(int plane) const {
    const i32* const before = totals + (plane * pitch) - 1;
    return hn::Sub(hn::GatherIndex(IntTag(), before, load(ends)),
                   hn::GatherIndex(IntTag(), before, load(ends - 1)));
  }
};

/// A row with the point operation applied, in `buffer` if that changes it.
const i32* prepared(const Pass& pass, const i32* row, i32* buffer) {
  const PointOp op = pass.point;
  if (!op.changes_pixels()) return row;
  for (int x = 0; x < pass.in.width; x += lanes()) {
    hn::Store(apply(op, pass.rounding, load(row + x)), IntTag(), buffer + x);
  }
  return buffer;
}

void halve(const Pass pass, const Share& share) {
  const auto in = view_as<i32>(share.in, pass.in);
  const auto out = view_as<i32>(share.out, pass.out);
  const RoundingRule rule(pass.rounding);
  for (int y = share.first_row; y < share.end_row; ++y) {
    const i32* const upper = prepared(pass, in.row(2 * y), share.scratch);
    const i32* const lower =
        prepared(pass, in.row(std::min((2 * y) + 1, in.height - 1)), share.scratch + in.pitch);
    for (int x = 0; x < out.width; x += lanes()) {
      const Quarters cells{upper, lower, x, in.width};
      store(pass.opaque ? hn::Or(plain_mean<0>(cells, rule), plain_mean<8>(cells, rule))
                        : Weighted::mean(WeightedQuarters{cells}, splat(4), rule),
            &out(x, y));
    }
  }
}

template <class S>
void pool_cells(const Pass& pass, const Share& share) {
  const int cell = pass.arguments.as<filters::pool::Values>().cell;
  const auto in = view_as<i32>(share.in, pass.in);
  const auto out = view_as<i32>(share.out, pass.out);
  const RoundingRule rule(pass.rounding);
  const i64 pitch = sums_pitch(in.width);
  i32* const ends = share.scratch + pitch + kSumsMargin;
  i32* const totals = ends + pitch;
  for (int x = -1; x < out.pitch; ++x) ends[x] = std::min((x + 1) * cell, in.width);

  for (int y = share.first_row; y < share.end_row; ++y) {
    const int top = y * cell;
    const int height = std::min(cell, in.height - top);
    for (int p = 0; p < S::kPlanes; ++p) std::fill_n(totals + (p * pitch) - 1, in.pitch + 1, 0);
    for (int row = top; row < top + height; ++row) {
      S::add_row(prepared(pass, in.row(row), share.scratch), in.width, totals, pitch);
    }
    for (int p = 0; p < S::kPlanes; ++p) total_along(totals + (p * pitch), in.width);
    for (int x = 0; x < out.width; x += lanes()) {
      const Ints width = hn::Max(hn::Sub(load(ends + x), load(ends + x - 1)), splat(1));
      store(S::mean(Cells{totals, pitch, ends + x}, hn::Mul(width, splat(height)), rule),
            &out(x, y));
    }
  }
}

void pool_bytes(const Pass& pass, const Share& share) {
  const int cell = pass.arguments.as<filters::pool::Values>().cell;
  const Weighting weighting = weighting_for(pass.opaque, cell);
  if (cell == 2) {
    halve(pass, share);
  } else if (weighting == Weighting::kNone) {
    pool_cells<Sums<i32, Weighting::kNone>>(pass, share);
  } else if (weighting == Weighting::kAlpha) {
    pool_cells<Weighted>(pass, share);
  } else {
    pool_cells<Sums<i32, Weighting::kWide>>(pass, share);
  }
  hwy::FlushStream();
}

}  // namespace
}  // namespace gridlens::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gridlens {

namespace {

/// It waits for memory, so a pixel to a vector will do.
template <class Pixel>
[[gnu::flatten]] void pool_floats(const Pass& pass, const Share& share) {
  const auto in = view_as<Pixel>(share.in, pass.in);
  const Weighting weighting{pass.opaque, pass.gain};
  fill_share<Pixel>(
      pass, share, [&, cell = pass.arguments.as<filters::pool::Values>().cell](int x, int y) {
        const Size size{std::min(cell, in.width - (x * cell)),
                        std::min(cell, in.height - (y * cell))};
        filters::pool::CellSum sum;
        for (int row = 0; row < size.height; ++row) {
          for (int column = 0; column < size.width; ++column) {
            sum.add(weighting.term(widened(in((x * cell) + column, (y * cell) + row))));
          }
        }
        return narrowed<Pixel>(weighting.mean(sum.rounded(), all(static_cast<float>(size.area()))));
      });
}

}  // namespace

HWY_EXPORT(pool_bytes);

CpuKernel filters::pool::cpu_kernel(const Pass& pass) {
  if (!is_float(pass.in_format)) {
    return {HWY_DYNAMIC_DISPATCH(pool_bytes), 1, sums_scratch_words(pass)};
  }
  return {pass.in_format == Format::kHalf ? pool_floats<Halves> : pool_floats<Colour>};
}

}  // namespace gridlens
#endif
