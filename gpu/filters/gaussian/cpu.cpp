// A narrow Gaussian of opaque bytes, in 16-bit fixed point: twice as many values to a vector as in
// floats.
#include "gpu/filters/common/stencil/strips.hpp"
#include "gpu/filters/gaussian/gaussian.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/gaussian/cpu.cpp"
#include <hwy/foreach_target.h>

#include "gpu/filters/common/pixels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gridlens::HWY_NAMESPACE {
namespace {

using namespace filters::gaussian;

using Short = std::int16_t;
using Fixed = std::array<Short, 4>;  ///< A pixel's codes, times 64.
using ShortTag = hn::CappedTag<Short, 32>;
using ByteTag = hn::Rebind<u8, ShortTag>;
using Shorts = hn::Vec<ShortTag>;
constexpr int kShorts = hn::MaxLanes(ShortTag());
constexpr int kFractionBits = 6;

HWY_INLINE Shorts at(const Fixed* row, int lane) {
  return hn::LoadU(ShortTag(), reinterpret_cast<const Short*>(row) + lane);
}
HWY_INLINE void put(Shorts v, Fixed* row, int lane) {
  hn::StoreU(v, ShortTag(), reinterpret_cast<Short*>(row) + lane);
}
HWY_INLINE Shorts same(int value) { return hn::Set(ShortTag(), static_cast<Short>(value)); }
Short in_15_bits(float fraction) { return static_cast<Short>(std::lrint(fraction * 32768)); }

/// The farthest weights together change a result by less than a third of a code, and are left out.
int useful_reach(const Arguments& arguments) {
  const auto weights = arguments.weights();
  std::size_t reach = kMaxDirectReach;
  for (float lost = 0; reach > 1; --reach) {
    lost += 2 * weights[reach] * 255 * std::max(arguments.sharpening, 1.F);
    if (lost > 0.3F) break;
  }
  return static_cast<int>(reach);
}

/// The two neighbours at one distance.
struct Pair {
  const Fixed* before;
  const Fixed* after;
  Short weight;
};

/// The centre has the weight that the pairs leave. `count` is a multiple of 32. By `Differences`
/// from the centre it is slower, but exact where the picture is flat, which sharpening needs.
template <bool Differences>
HWY_NOINLINE void smooth_line(const Fixed* centre, std::span<const Pair> pairs, int count,
                              Fixed* out) {
  constexpr std::size_t kBatch = 4;
  int rest = 1 << 15;
  for (const Pair& pair : pairs) rest -= 2 * pair.weight;
  const Shorts own_weight = same(std::min(rest, INT16_MAX));
  for (int lane = 0; lane < 4 * count; lane += static_cast<int>(kBatch) * kShorts) {
    const auto each = [&](const auto& use) {
      GRIDLENS_UNROLL
      for (std::size_t i = 0; i < kBatch; ++i) use(i, lane + (static_cast<int>(i) * kShorts));
    };
    std::array<Shorts, kBatch> sums{};
    each([&](std::size_t i, int place) {
      sums[i] =
          Differences ? at(centre, place) : hn::MulFixedPoint15(at(centre, place), own_weight);
    });
    for (const Pair& pair : pairs) {
      const Shorts weight = same(pair.weight);
      each([&](std::size_t i, int place) {
        const Shorts both = hn::Add(at(pair.before, place), at(pair.after, place));
        const Shorts term = Differences ? hn::Sub(both, hn::ShiftLeft<1>(at(centre, place))) : both;
        sums[i] = hn::Add(sums[i], hn::MulFixedPoint15(term, weight));
      });
    }
    each([&](std::size_t i, int place) { put(sums[i], out, place); });
  }
}

class Smoother {
 public:
  Smoother(const Pass& pass, const Share& share)
      : arguments_(pass.arguments.as<Arguments>()),
        weights_(arguments_.weights()),
        reach_(useful_reach(arguments_)),
        shrinks_(pass.border == Border::kShrink),
        out_(view_as<Rgba>(share.out, pass.out)) {}

  void operator()(const Window<Fixed>& window) {
    Fixed* const halfway = window.spare + Strips::kMargin;
    Fixed* const line = halfway + window.width + Strips::kMargin;
    sum_down(window, halfway);
    for (int d = 1; d <= reach_; ++d) {
      pairs_[static_cast<std::size_t>(d - 1)] = {halfway - d, halfway + d, in_15_bits(weight(d))};
    }
    smooth_(halfway, std::span(pairs_).first(static_cast<std::size_t>(reach_)), window.width, line);
    if (shrinks_) shrink_ends(window, halfway, line);
    write(window, line);
  }

 private:
  [[nodiscard]] float weight(int distance) const {
    return weights_[static_cast<std::size_t>(std::abs(distance))];
  }

  /// Under Border::kShrink the centre stands in for a row outside, and so gets its weight back.
  void sum_down(const Window<Fixed>& window, Fixed* halfway) {
    const auto counts = [&](int dy) { return !shrinks_ || out_.contains(0, window.corner.y + dy); };
    float total = 1;
    if (!counts(-reach_) || !counts(reach_)) {
      for (int dy = -reach_; dy <= reach_; ++dy) total -= counts(dy) ? 0 : weight(dy);
    }
    const auto row = [&](int dy) { return window.row(counts(dy) ? dy : 0) - Strips::kMargin; };
    for (int d = 1; d <= reach_; ++d) {
      pairs_[static_cast<std::size_t>(d - 1)] = {row(-d), row(d),
                                                 in_15_bits(std::min(weight(d) / total, 0.99F))};
    }
    // With rows missing, the centre's own weight could be too far below zero for 16 bits.
    (total == 1
         ? smooth_
         : smooth_line<true>)(row(0), std::span(pairs_).first(static_cast<std::size_t>(reach_)),
                              window.width + (2 * Strips::kMargin), halfway - Strips::kMargin);
  }

  /// Sums the pixels near the picture's sides again, with only the weights that lie inside.
  void shrink_ends(const Window<Fixed>& window, const Fixed* halfway, Fixed* line) const {
    const int left = window.corner.x;
    const auto sum_again = [&](int first, int end) {
      for (int x = std::max(first, left); x < std::min({end, left + window.width, out_.width});
           ++x) {
        Colour sum{};
        for (int d = std::max(-reach_, -x); d <= std::min(reach_, out_.width - 1 - x); ++d) {
          const Fixed& p = halfway[x + d - left];
          sum += __builtin_convertvector((ColourBits{p[0], p[1], p[2], 1}), Colour) * weight(d);
        }
        for (int c = 0; c < 3; ++c) {
          line[x - left][static_cast<std::size_t>(c)] =
              static_cast<Short>(std::lrint(sum[c] / sum[3]));
        }
      }
    };
    sum_again(0, reach_);
    sum_again(out_.width - reach_, out_.width);
  }

  void write(const Window<Fixed>& window, const Fixed* line) const {
    std::array<i32, kStripPixels> pixels;
    auto* const bytes = reinterpret_cast<u8*>(pixels.data());
    const Fixed* const given = window.row(0);
    const int count = window.width;
    // Sharpening is in eighths of a code, which leaves room for what it adds.
    const Shorts amount = same(in_15_bits(arguments_.sharpening / 8));
    const bool sharpens = arguments_.sharpening != 0;
    for (int lane = 0; lane < 4 * count; lane += kShorts) {
      const Shorts smooth = at(line, lane);
      const auto sharp = [&](Shorts c) {
        return hn::Add(hn::ShiftRight<3>(c), hn::MulFixedPoint15(hn::Sub(c, smooth), amount));
      };
      const Shorts codes = sharpens ? hn::ShiftRight<3>(hn::Add(sharp(at(given, lane)), same(4)))
                                    : hn::ShiftRight<kFractionBits>(hn::Add(smooth, same(32)));
      hn::StoreU(hn::DemoteTo(ByteTag(), codes), ByteTag(), bytes + lane);
    }
    auto* const row = reinterpret_cast<i32*>(&out_(window.corner.x, window.corner.y));
    for (int x = 0; x < count; x += lanes()) {
      store(hn::Or(load(pixels.data() + x), splat(static_cast<i32>(0xFF000000U))), row + x);
    }
  }

  Arguments arguments_;
  std::array<float, banded::kMostReach + 1> weights_;
  int reach_;
  bool shrinks_;
  View<Rgba> out_;
  std::array<Pair, kMaxDirectReach> pairs_{};
  decltype(&smooth_line<true>) smooth_ =
      arguments_.sharpening != 0 ? smooth_line<true> : smooth_line<false>;
};

void smooth_bytes(const Pass& pass, const Share& share) {
  const int reach = reach_of(pass.arguments.as<Arguments>().sigma);
  const auto widen = [](const Rgba* pixels, Fixed* fixed, int count) {
    for (int lane = 0; lane < 4 * count; lane += kShorts) {
      put(hn::ShiftLeft<kFractionBits>(hn::PromoteTo(
              ShortTag(), hn::LoadU(ByteTag(), reinterpret_cast<const u8*>(pixels) + lane))),
          fixed, lane);
    }
  };
  walk_strips<Rgba, Fixed>(pass, share, strips_for(useful_reach(pass.arguments.as<Arguments>())),
                           widen, Smoother(pass, share));
  hwy::FlushStream();
  if (pass.border == Border::kKeep) keep_edges<Rgba>(pass, share, reach);
}

}  // namespace
}  // namespace gridlens::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gridlens {

HWY_EXPORT(smooth_bytes);

CpuKernel filters::gaussian::cpu_kernel(const Pass& pass) {
  return {HWY_DYNAMIC_DISPATCH(smooth_bytes), 1,
          strips_for(reach_of(pass.arguments.as<Arguments>().sigma)).scratch_words()};
}

}  // namespace gridlens
#endif
