// The median, on every channel of a vector of pixels at once. Values are signed integers in the
// order of the bytes or floats.
#include <limits>
#include "gpu/filters/common/stencil/strips.hpp"
#include "gpu/filters/median/median.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "gpu/filters/median/cpu.cpp"
#include <hwy/foreach_target.h>

#include "gpu/filters/common/pixels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace gridlens::HWY_NAMESPACE {
namespace {

using namespace filters::median;

template <class Vector>
HWY_INLINE Vector lesser(Vector a, Vector b) {
  return hn::Min(a, b);
}
template <class Vector>
HWY_INLINE Vector greater(Vector a, Vector b) {
  return hn::Max(a, b);
}

#include "gpu/filters/median/network-inl.hpp"

/// `Key` is std::int8_t for bytes, and i32 for floats.
template <class Key>
class Median {
 public:
  static void run(const Pass& pass, const Share& share) {
    const int radius = pass.arguments.as<Values>().radius;
    const auto convert = [](const Pixel* pixels, Pixel* keys, int count) {
      for (int i = 0; i < 4 * count; i += kLanes) {
        hn::StoreU(keyed(at(pixels, i)), Tag(), reinterpret_cast<Key*>(keys) + i);
      }
    };
    walk_strips<Pixel, Pixel>(
        pass, share, strips_for(radius), convert, [&](const Window<Pixel>& window) {
          const Median median(window, view_as<Pixel>(share.out, pass.out), share.end_row);
          if (radius > kMaxNetworkRadius) {
            median.by_counting(radius);
          } else {
            radius == 1 ? median.by_network<1>() : median.by_network<2>();
          }
        });
    hwy::FlushStream();
  }

 private:
  using Pixel = std::array<Key, 4>;
  using Tag = hn::CappedTag<Key, 64 / sizeof(Key)>;
  using Vector = hn::Vec<Tag>;
  static constexpr int kLanes = hn::MaxLanes(Tag());

  Median(const Window<Pixel>& window, View<Pixel> out, int end_row)
      : window_(&window), out_(out), end_row_(end_row) {}

  static HWY_INLINE Vector at(const Pixel* row, int lane) {
    return hn::LoadU(Tag(), reinterpret_cast<const Key*>(row) + lane);
  }

  /// Either way between values and keys.
  static HWY_INLINE Vector keyed(Vector v) {
    if constexpr (sizeof(Key) == 1) {
      return hn::Xor(v, hn::Set(Tag(), INT8_MIN));
    } else {
      return hn::Xor(v, hn::And(hn::ShiftRight<31>(v), hn::Set(Tag(), INT32_MAX)));
    }
  }

  HWY_INLINE void put(int lane, int dy, Vector median) const {
    if (window_->corner.y + dy >= end_row_) return;
    const auto is_alpha = hn::Eq(
        hn::And(hn::Iota(Tag(), static_cast<Key>(kLanes < 4 ? lane % 4 : 0)), hn::Set(Tag(), 3)),
        hn::Set(Tag(), 3));
    auto* const row = reinterpret_cast<Key*>(&out_(window_->corner.x, window_->corner.y + dy));
    hn::Stream(keyed(hn::IfThenElse(is_alpha, at(window_->row(dy), lane), median)), Tag(),
               row + lane);
  }

  template <int Radius>
  HWY_NOINLINE HWY_FLATTEN void by_network() const {
    for (int lane = 0; lane < 4 * window_->width; lane += kLanes) {
      medians_down<Radius, kNetworkRows>(
          [&](int dx, int dy) { return at(window_->row(dy) + dx, lane); },
          [&](int dy, Vector median) { put(lane, dy, median); });
    }
  }

  /// The greatest key that at most half of the window is below, found bit by bit.
  HWY_NOINLINE HWY_FLATTEN void by_counting(int radius) const {
    constexpr int kBatch = 4;
    const auto each = [](const auto& use) {
      GRIDLENS_UNROLL
      for (std::size_t i = 0; i < kBatch; ++i) use(i, static_cast<int>(i) * kLanes);
    };
    const Vector half = hn::Set(Tag(), static_cast<Key>(2 * radius * (radius + 1)));
    for (int lane = 0; lane < 4 * window_->width; lane += kBatch * kLanes) {
      auto median = array_from<kBatch>(
          [](std::size_t) { return hn::Set(Tag(), std::numeric_limits<Key>::min()); });
      for (int place = (8 * sizeof(Key)) - 1; place >= 0; --place) {
        const Vector bit = hn::Set(Tag(), static_cast<Key>(1U << place));
        const auto trial =
            array_from<kBatch>([&](std::size_t i) { return hn::Xor(median[i], bit); });
        auto below = array_from<kBatch>([](std::size_t) { return hn::Zero(Tag()); });
        for (int dy = -radius; dy <= radius; ++dy) {
          for (const Pixel* tap = window_->row(dy) - radius; tap <= window_->row(dy) + radius;
               ++tap) {
            each([&](std::size_t i, int offset) {
              below[i] = hn::Sub(below[i],
                                 hn::VecFromMask(Tag(), hn::Gt(trial[i], at(tap, lane + offset))));
            });
          }
        }
        each([&](std::size_t i, int /*offset*/) {
          median[i] = hn::IfThenElse(hn::Gt(below[i], half), median[i], trial[i]);
        });
      }
      each([&](std::size_t i, int offset) { put(lane + offset, 0, median[i]); });
    }
  }

  const Window<Pixel>* window_;
  View<Pixel> out_;
  int end_row_;
};

void find_medians(const Pass& pass, const Share& share) {
  is_float(pass.in_format) ? Median<i32>::run(pass, share) : Median<std::int8_t>::run(pass, share);
}

}  // namespace
}  // namespace gridlens::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace gridlens {

HWY_EXPORT(find_medians);

CpuKernel filters::median::cpu_kernel(const Pass& pass) {
  return {HWY_DYNAMIC_DISPATCH(find_medians), 1,
          strips_for(pass.arguments.as<Values>().radius).scratch_words()};
}

}  // namespace gridlens
#endif
