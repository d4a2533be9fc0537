#include "app/lab/diagnosis/window_mean.hpp"

#include <vector>

#include "gpu/core/reference.hpp"

namespace gridlens {
namespace {

/// Three colours' sums, and the pixels counted. They may wrap, as only differences are used.
using Sums = std::array<u32, 4>;

Sums combined(const Sums& a, const Sums& b, u32 times = 1) {
  return {a[0] + (times * b[0]), a[1] + (times * b[1]), a[2] + (times * b[2]),
          a[3] + (times * b[3])};
}
constexpr u32 kLess = ~0U;

Rgba mean_of(const Sums& sums, const WindowMean& window, Rgba own) {
  if (window.border == Border::kKeep && sums[3] < window.area()) return own;
  const u32 divisor =
      window.divisor > 0 ? window.divisor : std::max(window.count_from + sums[3], 1U);
  const auto mean = [&](std::size_t c) { return static_cast<u8>(window.kept(sums[c]) / divisor); };
  return {mean(0), mean(1), mean(2), own.a};
}

}  // namespace

Image WindowMean::of(const Image& image, int most_rows) const {
  const auto [width, height] = image.size();
  const u32 outside = border == Border::kZero ? 1 : 0;
  const auto inside = [&](int at, int length) {
    return at >= lost_first && at < length - lost_last;
  };
  std::vector<Sums> columns(static_cast<std::size_t>(width));
  const auto add_row = [&](int y, u32 times) {
    const int row = folded(y, height, border);
    const bool in = inside(row, height);
    for (int x = 0; x < width; ++x) {
      const Rgba p = in ? image(x, row) : Rgba{};
      Sums& column = columns[static_cast<std::size_t>(x)];
      column = combined(column, {p.r, p.g, p.b, in ? 1 : outside}, times);
    }
  };
  const auto column_at = [&](int x) {
    const int column = folded(x, width, border);
    return inside(column, width) ? columns[static_cast<std::size_t>(column)]
                                 : Sums{0, 0, 0, outside * down.length()};
  };
  const Size whole = tiles_over(image.size(), {step, step});
  Image result({whole.width, std::min(whole.height, most_rows)});
  for (int y = down.first; y < down.last; ++y) add_row(y, 1);
  for (int y = 0; y <= (result.height() - 1) * step; ++y) {
    add_row(y + down.last, 1);
    Sums sums{};
    for (int x = across.first; x < across.last; ++x) sums = combined(sums, column_at(x));
    for (int x = 0; x < width && y % step == 0; ++x) {
      sums = combined(sums, column_at(x + across.last));
      if (x % step == 0) result(x / step, y / step) = mean_of(sums, *this, image(x, y));
      sums = combined(sums, column_at(x + across.first), kLess);
    }
    add_row(y + down.first, kLess);
  }
  return result;
}

}  // namespace gridlens
