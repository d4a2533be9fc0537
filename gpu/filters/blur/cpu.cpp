// The box blur of bytes, whose work for each pixel does not grow with a wide window.
#include <algorithm>
#include <array>

#include "gpu/filters/blur/cpu_floats.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/blur/cpu.cpp"
#include <hwy/foreach_target.h>

#include "gpu/filters/common/sums-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gridlens::HWY_NAMESPACE {
namespace {

u32 widen(i32 rgba) { return static_cast<u32>(rgba); }
u32 widen(u16 grey_alpha) { return ((grey_alpha & 0xFFU) * 0x0101U) | (u32{grey_alpha} << 16); }
u32 widen(u8 grey) { return (grey * 0x010101U) | 0xFF000000U; }

constexpr i32 kEvenBytes = 0x00FF00FF;

/// What both ways of summing need: the rows through the border, and the way out.
template <class S>
struct Rows {
  using Pixel = S::Pixel;

  Rows(const Pass& of, const Share& share)
      : pass(of),
        radius(filters::blur::radius_of(of)),
        in(view_as<Pixel>(share.in, of.in)),
        out(view_as<i32>(share.out, of.out)),
        pitch(sums_pitch(in.width)),
        black(reinterpret_cast<Pixel*>(share.scratch)),
        columns(share.scratch + pitch),
        sums(share.scratch + (2 * pitch) + kSumsMargin) {
    std::fill_n(share.scratch, (2 + S::kPlanes) * pitch, 0);
    for (int x = 0; x < in.pitch; ++x) columns[x] = positions(std::min(x, in.width - 1), in.width);
  }

  [[nodiscard]] const Pixel* row(int y) const {
    const int index = border_index(y, in.height, pass.border);
    return index == kOutside ? black : in.row(index);
  }

  [[nodiscard]] int positions(int index, int length) const {
    return filters::blur::window_count(index, radius, length, pass.border);
  }

  /// `window_at(x)` gives a vector's sums, by the plane. `shortcut(x)` gives its pixels, and is for
  /// where every window is whole.
  template <class WindowAt, class Shortcut>
  HWY_INLINE void write(int y, bool has_shortcut, WindowAt window_at, Shortcut shortcut) const {
    // Locals, because the compiler must assume that a store could change any member.
    const RoundingRule rule(pass.rounding);
    const Ints rows = splat(positions(y, in.height));
    const Ints mask = splat(static_cast<i32>(pass.point.mask));
    const Pixel* const entering = row(y + 1 + radius);
    const Pixel* const leaving = row(y - radius);
    const i32* const counts = columns;
    i32* const pixels = out.row(y);
    const auto span = [&](int first, int end, auto mean) {
      for (int x = first; x < end; x += lanes()) {
        __builtin_prefetch(entering + x, 0, 2);
        __builtin_prefetch(leaving + x, 0, 2);
        store(hn::And(mean(x), mask), pixels + x);
      }
    };
    const auto any_mean = [&](int x) {
      return S::mean(window_at(x), hn::Mul(rows, load(counts + x)), rule);
    };
    const int edge = pass.border == Border::kShrink ? radius : 0;
    const bool whole = has_shortcut && window_fits(y, edge, in.height);
    const int first = whole ? std::min(round_up(edge, lanes()), in.width) : in.width;
    const int end = std::max((in.width - edge) / lanes() * lanes(), first);
    span(0, first, any_mean);
    span(first, end, shortcut);
    span(end, in.width, any_mean);
    if (pass.border == Border::kKeep) restore_edges(y);
  }

  /// The `keep` border: pixels whose window leaves the picture are the source's own.
  void restore_edges(int y) const {
    const auto restore = [&](int first, int end) {
      for (int x = first; x < end; ++x) {
        out(x, y) = static_cast<i32>(widen(in(x, y)) & pass.point.mask);
      }
    };
    const int edge = window_fits(y, radius, in.height) ? radius : in.width;
    restore(0, std::min(edge, in.width));
    restore(std::max(edge, in.width - edge), in.width);
  }

  const Pass& pass;
  int radius;
  View<const Pixel> in;
  View<i32> out;
  i64 pitch;
  const Pixel* black;  ///< Stands in for a row that the border does not have.
  i32* columns;        ///< How many columns each pixel's window counts.
  i32* sums;           ///< A row for each plane.
};

using OpaqueSums = Sums<i32, Weighting::kNone>;

/// For any window. It keeps, for the rows in the window, the running total along x of every
/// column's sum. Moving down a row adds the running total of (entering − leaving), and each output
/// pixel is the difference of two totals. Totals wrap around; their differences are right all the
/// same.
template <class S>
class Blur {
  using Pixel = S::Pixel;

 public:
  Blur(const Pass& pass, const Share& share) : rows_(pass, share) {}

  void run(int first, int end) {
    const int radius = rows_.radius;
    for (int y = first - radius - 1; y < first + radius; ++y) {
      if (rows_.row(y) != rows_.black) {
        S::add_row(rows_.row(y), rows_.in.width, rows_.sums, rows_.pitch);
      }
    }
    for (int p = 0; p < S::kPlanes; ++p) total_along(plane(p), rows_.in.width);
    for (int y = first; y < end; ++y) {
      move_down(rows_.row(y + radius), rows_.row(y - radius - 1));
      for (int p = 0; p < S::kPlanes; ++p) extend(plane(p));
      write_row(y);
    }
    hwy::FlushStream();
  }

 private:
  [[nodiscard]] i32* plane(int index) const { return rows_.sums + (index * rows_.pitch); }

  HWY_INLINE void move_down(const Pixel* entering, const Pixel* leaving) {
    const int width = rows_.in.width;
    const auto add = [](i32* totals, Ints more) {
      hn::Store(hn::Add(load(totals), more), IntTag(), totals);
    };
    if constexpr (std::is_same_v<S, OpaqueSums>) {
      const std::array totals{plane(0), plane(1), plane(2)};
      Ints red_carry = splat(0);
      Ints green_carry = splat(0);
      Ints blue_carry = splat(0);
      for (int x = 0; x < width; x += lanes()) {
        // Within a vector, red's and blue's changes fit the halves of one word.
        const Ints in = load(entering + x);
        const Ints out = load(leaving + x);
        const Ints both =
            prefix_sums(hn::Sub(hn::And(in, splat(kEvenBytes)), hn::And(out, splat(kEvenBytes))));
        const Ints red = hn::ShiftRight<16>(hn::ShiftLeft<16>(both));
        add(totals[0] + x, carried_on(red, red_carry));
        add(totals[1] + x, running_total(hn::Sub(byte_of(in, 1), byte_of(out, 1)), green_carry));
        add(totals[2] + x, carried_on(hn::ShiftRight<16>(hn::Sub(both, red)), blue_carry));
      }
    } else {
#pragma GCC unroll 7
      for (int p = 0; p < S::kPlanes; ++p) {
        i32* const totals = plane(p);
        Ints carry = splat(0);
        for (int x = 0; x < width; x += lanes()) {
          add(totals + x,
              running_total(hn::Sub(S::term(load(entering + x), p), S::term(load(leaving + x), p)),
                            carry));
        }
      }
    }
  }

  /// Continues the totals past both ends of the row, as the border has it. totals[−1] is 0.
  HWY_NOINLINE void extend(i32* signed_totals) const {
    u32* const totals = reinterpret_cast<u32*>(signed_totals);
    const int width = rows_.in.width;
    const int radius = rows_.radius;
    u32* const after = totals + width;
    const u32 whole = after[-1];
    switch (rows_.pass.border) {
      case Border::kClamp: {
        const u32 first = totals[0];
        const u32 last = whole - after[-2];
        for (int i = 1; i <= radius; ++i) totals[-1 - i] = 0 - (first * static_cast<u32>(i));
        for (int i = 1; i <= radius; ++i) after[i - 1] = whole + (last * static_cast<u32>(i));
        break;
      }
      case Border::kRepeat:
        for (int i = 1; i <= radius; ++i) totals[-1 - i] = after[-1 - i] - whole;
        for (int i = 0; i < radius; ++i) after[i] = totals[i] + whole;
        break;
      case Border::kMirror:
        // A radius beyond the row reflects what has been reflected, so a row's width at a time.
        for (int done = 0; done < radius; done += width) {
          const int end = std::min(done + width, radius);
          for (int i = done; i < end; ++i) totals[-2 - i] = 0 - totals[i];
          for (int i = done; i < end; ++i) after[i] = (2 * whole) - after[-2 - i];
        }
        break;
      default: std::fill_n(after, radius, whole);
    }
  }

  void write_row(int y) const {
    const int radius = rows_.radius;
    const auto window_at = [last = rows_.sums + radius, before = rows_.sums - radius - 1,
                            pitch = rows_.pitch](int x) {
      return [=](int p) {
        return hn::Sub(load(last + (p * pitch) + x), load(before + (p * pitch) + x));
      };
    };
    // A whole window's count is odd, so no mean is within 1 / (2 · count) of a tie. A float's
    // estimate is nearer than that up to kMaxRoughRadius, and past it the remainder tells.
    constexpr int kMaxRoughRadius = 50;
    const int count = ((2 * radius) + 1) * ((2 * radius) + 1);
    const Floats reciprocal = splat(1.F / static_cast<float>(count));
    const auto nearest = [&](Ints sum) {
      return hn::NearestInt(hn::Mul(to_floats(sum), reciprocal));
    };
    const auto write = [&](auto mean) {
      rows_.write(y, S::kPlanes == S::kColours && rows_.pass.rounding == Rounding::kNearest,
                  window_at, [&](int x) {
                    const auto colour = [&](int c) {
                      return mean(window_at(x)(std::min(c, S::kColours - 1)));
                    };
                    return pack(colour(0), colour(1), colour(2), splat(255));
                  });
    };
    if (S::kPlanes > S::kColours || radius <= kMaxRoughRadius) {
      write(nearest);
    } else if constexpr (S::kPlanes == S::kColours) {
      write([&](Ints sum) {
        const Ints below = hn::ConvertTo(IntTag(), hn::Mul(to_floats(sum), reciprocal));
        const Ints rest = hn::Sub(sum, hn::Mul(below, splat(count)));
        return hn::Sub(below, hn::VecFromMask(IntTag(), hn::Gt(rest, splat(count / 2))));
      });
    }
  }

  Rows<S> rows_;
};

#if HWY_TARGET != HWY_SCALAR
/// For a small window on an opaque picture, whose sums fit 16 bits. It keeps the columns' sums of
/// the even bytes and of the odd ones, and adds a window's columns up.
template <int Radius>
void blur_small(const Pass& pass, const Share& share) {
  const Rows<OpaqueSums> rows(pass, share);
  const int width = rows.in.width;
  i32* const even = rows.sums;
  i32* const odd = rows.sums + rows.pitch;
  const hn::Repartition<u16, IntTag> halves;
  const auto in_halves = [&](const i32* words) { return hn::BitCast(halves, load(words)); };
  const auto move_down = [&](const i32* entering, const i32* leaving) {
    for (int x = 0; x < width; x += lanes()) {
      const auto move = [&](i32* sums, auto bytes_of) {
        const auto change =
            hn::Sub(bytes_of(in_halves(entering + x)), bytes_of(in_halves(leaving + x)));
        hn::Store(hn::BitCast(IntTag(), hn::Add(in_halves(sums + x), change)), IntTag(), sums + x);
      };
      move(even, [&](auto two) { return hn::And(two, hn::Set(halves, 255)); });
      move(odd, [](auto two) { return hn::ShiftRight<8>(two); });
    }
  };
  const auto across = [](const i32* middle) {
    Ints sum = load(middle);
#pragma GCC unroll 8
    for (int i = 1; i <= Radius; ++i) {
      sum = hn::Add(sum, hn::Add(load(middle - i), load(middle + i)));
    }
    return sum;
  };
  const auto window_at = [=](int x) {
    return [=](int c) {
      return hn::And(hn::ShiftRightSame(across((c == 1 ? odd : even) + x), c / 2 * 16),
                     splat(0xFFFF));
    };
  };

  constexpr u32 kCount = ((2 * Radius) + 1) * ((2 * Radius) + 1);
  constexpr int kShift = std::bit_width(kCount) - 1;
  constexpr u32 kMultiplier = ((1U << (16 + kShift)) / kCount) + 1;
  static_assert(
      ((kMultiplier * kCount) - (1U << (16 + kShift))) * 256 * kCount < 1U << (16 + kShift),
      "the division is exact");
  const auto bias = hn::Set(halves, static_cast<u16>(RoundingRule(pass.rounding).bias(kCount)));
  const auto means = [&](const i32* middle) {
    const auto biased = hn::Add(hn::BitCast(halves, across(middle)), bias);
    return hn::BitCast(IntTag(),
                       hn::ShiftRight<kShift>(hn::MulHigh(biased, hn::Set(halves, kMultiplier))));
  };
  const auto shortcut = [&](int x) {
    return hn::Or(hn::Or(means(even + x), hn::ShiftLeft<8>(means(odd + x))), splat(255 << 24));
  };

  for (int y = share.first_row - Radius - 1; y < share.first_row + Radius; ++y) {
    move_down(rows.row(y), rows.black);
  }
  for (int y = share.first_row; y < share.end_row; ++y) {
    move_down(rows.row(y + Radius), rows.row(y - Radius - 1));
    for (int i = 0; i < 2 * Radius; ++i) {
      const int x = i < Radius ? -1 - i : width + i - Radius;
      const int column = border_index(x, width, pass.border);
      for (i32* const sums : {even, odd}) sums[x] = column == kOutside ? 0 : sums[column];
    }
    rows.write(y, true, window_at, shortcut);
  }
  hwy::FlushStream();
}

/// Past these, a sum of every term costs more than running sums do.
constexpr std::array kSmallBlurs{blur_small<1>, blur_small<2>, blur_small<3>, blur_small<4>,
                                 blur_small<5>};
#else
constexpr std::array<void (*)(const Pass&, const Share&), 0> kSmallBlurs{};
#endif

template <class Pixel>
void blur_weighted(const Pass& pass, const Share& share) {
  if (weighting_for(false, (2 * filters::blur::radius_of(pass)) + 1) == Weighting::kWide) {
    Blur<Sums<Pixel, Weighting::kWide>>(pass, share).run(share.first_row, share.end_row);
  } else {
    Blur<Sums<Pixel, Weighting::kAlpha>>(pass, share).run(share.first_row, share.end_row);
  }
}

void blur_bytes(const Pass& pass, const Share& share) {
  if (pass.in_format == Format::kGrey) {
    Blur<Sums<u8, Weighting::kNone>>(pass, share).run(share.first_row, share.end_row);
  } else if (pass.in_format == Format::kGreyAlpha) {
    blur_weighted<u16>(pass, share);
  } else if (const auto index = static_cast<std::size_t>(filters::blur::radius_of(pass) - 1);
             pass.opaque && index < kSmallBlurs.size()) {
    kSmallBlurs.at(index)(pass, share);
  } else if (pass.opaque) {
    Blur<OpaqueSums>(pass, share).run(share.first_row, share.end_row);
  } else {
    blur_weighted<i32>(pass, share);
  }
}

}  // namespace
}  // namespace gridlens::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gridlens {

static_assert(filters::blur::kMaxRadius < kSumsMargin);

HWY_EXPORT(blur_bytes);

CpuKernel filters::blur::cpu_kernel(const Pass& pass) {
  if (is_float(pass.in_format)) return float_blur_kernel(pass);
  return {HWY_DYNAMIC_DISPATCH(blur_bytes), 1, sums_scratch_words(pass)};
}

}  // namespace gridlens
#endif
