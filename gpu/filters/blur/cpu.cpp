// The blur keeps, for the rows in the window, the running total along x of every column's sum.
// Moving down a row adds the running total of (entering − leaving), and each output pixel is the
// difference of two totals. Totals wrap around; their differences are right all the same.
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

template <class S>
class Blur {
  using Pixel = S::Pixel;

 public:
  Blur(const Pass& pass, const Share& share)
      : pass_(pass),
        radius_(filters::blur::radius_of(pass)),
        in_(view_as<Pixel>(share.in, pass.in)),
        out_(view_as<i32>(share.out, pass.out)),
        pitch_(sums_pitch(in_.width)),
        black_(reinterpret_cast<Pixel*>(share.scratch)),
        columns_(share.scratch + pitch_),
        totals_(share.scratch + (2 * pitch_) + kSumsMargin) {
    std::fill_n(share.scratch, (2 + S::kPlanes) * pitch_, 0);
    for (int x = 0; x < in_.pitch; ++x) {
      columns_[x] = positions(std::min(x, in_.width - 1), in_.width);
    }
  }

  void run(int first, int end) {
    const int radius = radius_;
    for (int y = first - radius - 1; y < first + radius; ++y) {
      if (row(y) != black_) S::add_row(row(y), in_.width, totals_, pitch_);
    }
    for (int p = 0; p < S::kPlanes; ++p) total_along(totals_ + (p * pitch_), in_.width);

    for (int y = first; y < end; ++y) {
#pragma GCC unroll 7
      for (int p = 0; p < S::kPlanes; ++p) {
        move_down(p, row(y + radius), row(y - radius - 1));
        extend(totals_ + (p * pitch_));
      }
      write_row(y);
      if (pass_.border == Border::kKeep) restore_edges(y);
    }
    hwy::FlushStream();
  }

 private:
  [[nodiscard]] const Pixel* row(int y) const {
    const int index = border_index(y, in_.height, pass_.border);
    return index == kOutside ? black_ : in_.row(index);
  }

  [[nodiscard]] int positions(int index, int length) const {
    return pass_.border == Border::kShrink ? positions_inside(index, radius_, length)
                                           : (2 * radius_) + 1;
  }

  HWY_INLINE void move_down(int plane, const Pixel* entering, const Pixel* leaving) {
    i32* const totals = totals_ + (plane * pitch_);
    const int width = in_.width;
    Ints carry = splat(0);
    for (int x = 0; x < width; x += lanes()) {
      const Ints change =
          hn::Sub(S::term(load(entering + x), plane), S::term(load(leaving + x), plane));
      hn::Store(hn::Add(load(totals + x), running_total(change, carry)), IntTag(), totals + x);
    }
  }

  /// Continues the totals past both ends of the row, as the border has it. totals[−1] is 0.
  HWY_NOINLINE void extend(i32* signed_totals) const {
    u32* const totals = reinterpret_cast<u32*>(signed_totals);
    const int width = in_.width;
    const int radius = radius_;
    u32* const after = totals + width;
    const u32 whole = after[-1];
    switch (pass_.border) {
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

  struct Window {
    const i32* last;
    const i32* before;
    i64 pitch;
    HWY_INLINE Ints operator()(int plane) const {
      return hn::Sub(load(last + (plane * pitch)), load(before + (plane * pitch)));
    }
  };

  void write_row(int y) const {
    // Locals, because the compiler must assume that a store could change any member.
    const Blur self = *this;
    const int radius = radius_;
    const RoundingRule rule(pass_.rounding);
    const Ints rows = splat(positions(y, in_.height));
    const Ints mask = splat(static_cast<i32>(pass_.point.mask));
    const Pixel* const entering = row(y + 1 + radius);
    const Pixel* const leaving = row(y - radius);
    i32* const out = out_.row(y);
    for (int x = 0; x < self.in_.width; x += lanes()) {
      __builtin_prefetch(entering + x, 0, 2);
      __builtin_prefetch(leaving + x, 0, 2);
      const Window window{self.totals_ + x + radius, self.totals_ + x - radius - 1, self.pitch_};
      store(hn::And(S::mean(window, hn::Mul(rows, load(self.columns_ + x)), rule), mask), out + x);
    }
  }

  /// The `keep` border: pixels whose window leaves the picture are the source's own.
  void restore_edges(int y) const {
    const auto restore = [&](int first, int end) {
      for (int x = first; x < end; ++x) {
        out_(x, y) = static_cast<i32>(widen(in_(x, y)) & pass_.point.mask);
      }
    };
    const int edge = window_fits(y, radius_, in_.height) ? radius_ : in_.width;
    restore(0, std::min(edge, in_.width));
    restore(std::max(edge, in_.width - edge), in_.width);
  }

  const Pass& pass_;
  int radius_;
  View<const Pixel> in_;
  View<i32> out_;
  i64 pitch_;
  const Pixel* black_;  ///< Stands in for a row that the border does not have.
  i32* columns_;        ///< How many columns each pixel's window counts.
  i32* totals_;
};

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
  } else if (pass.opaque) {
    Blur<Sums<i32, Weighting::kNone>>(pass, share).run(share.first_row, share.end_row);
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
