// Mistakes in a blur's window, and in the sums of a blur or a pool.
#include <fmt/core.h>

#include <bit>
#include <map>

#include "gpu/core/float64.hpp"
#include "gpu/lab/evidence.hpp"

namespace gridlens {
namespace {

/// Three colours' sums, and the pixels counted. They may wrap, as only differences are used.
using Sums = std::array<u32, 4>;

Sums combined(const Sums& a, const Sums& b, u32 times = 1) {
  return {a[0] + (times * b[0]), a[1] + (times * b[1]), a[2] + (times * b[2]),
          a[3] + (times * b[3])};
}
constexpr u32 kLess = ~0U;

template <class Integer>
i64 kept_in(u32 sum) {
  return static_cast<Integer>(sum);
}

/// A window from `first` to `last` along both axes, whose mean is truncated.
struct Window {
  int first, last;
  Border border = Border::kShrink;
  int step = 1;
  i64 (*kept)(u32 sum) = kept_in<u32>;
};

Window blur_window(const Settings& s) { return {-s.radius, s.radius, s.border}; }
Window pool_window(const Settings& s) { return {0, s.cell - 1, Border::kShrink, s.cell}; }

Rgba mean_of(const Sums& sums, const Window& window, Rgba own) {
  const auto side = static_cast<u32>(window.last - window.first + 1);
  if (window.border == Border::kKeep && sums[3] < side * side) return own;
  const auto mean = [&](std::size_t c) {
    return static_cast<u8>(window.kept(sums[c]) / std::max(sums[3], 1U));
  };
  return {mean(0), mean(1), mean(2), own.a};
}

Image averaged(const Image& image, const Window& window) {
  const auto [width, height] = image.size();
  const u32 outside = window.border == Border::kZero ? 1 : 0;
  std::vector<Sums> columns(static_cast<std::size_t>(width));
  const auto add_row = [&](int y, u32 times) {
    const int row = folded(y, height, window.border);
    for (int x = 0; x < width; ++x) {
      const bool in = row >= 0 && row < height;
      const Rgba p = in ? image(x, row) : Rgba{};
      Sums& column = columns[static_cast<std::size_t>(x)];
      column = combined(column, {p.r, p.g, p.b, in ? 1 : outside}, times);
    }
  };
  const auto side = static_cast<u32>(window.last - window.first + 1);
  const auto column_at = [&](int x) {
    const int column = folded(x, width, window.border);
    return column >= 0 && column < width ? columns[static_cast<std::size_t>(column)]
                                         : Sums{0, 0, 0, outside * side};
  };
  Image result(tiles_over(image.size(), {window.step, window.step}));
  for (int y = window.first; y < window.last; ++y) add_row(y, 1);
  for (int y = 0; y < height; ++y) {
    add_row(y + window.last, 1);
    Sums sums{};
    for (int x = window.first; x < window.last; ++x) sums = combined(sums, column_at(x));
    for (int x = 0; x < width && y % window.step == 0; ++x) {
      sums = combined(sums, column_at(x + window.last));
      if (x % window.step == 0) {
        result(x / window.step, y / window.step) = mean_of(sums, window, image(x, y));
      }
      sums = combined(sums, column_at(x + window.first), kLess);
    }
    add_row(y + window.first, kLess);
  }
  return result;
}

bool fits_window(const Evidence& evidence, Stage stage, const Window& window) {
  return evidence.fits(
      evidence.with_stage(stage, [&](const Image& image) { return averaged(image, window); }));
}

/// Whether each pixel was divided by a whole window's count, and truncated, before it was added.
bool fits_early_division(const Evidence& evidence, Stage stage, Window window) {
  const int count = (window.last - window.first + 1) * (window.last - window.first + 1);
  if (window.border == Border::kShrink) window.border = Border::kZero;
  const auto cut = [&](u8 value) { return static_cast<u8>(value - (value % count)); };
  const auto made = [&](const Image& image) {
    const Image terms = drawn(image.size(), [&](int x, int y) {
      const Rgba p = image(x, y);
      return Rgba{cut(p.r), cut(p.g), cut(p.b), p.a};
    });
    return averaged(terms, window);
  };
  return evidence.fits(evidence.with_stage(stage, made));
}

/// Whether the inside is right, and the top or left edge and one more are wrong all along.
bool wrong_along_edges(const Evidence& evidence, int band) {
  const auto [width, height] = evidence.result().size();
  if (std::min(width, height) <= 4 * band) return false;
  std::array<int, 4> counts{};
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      if (!evidence.wrong(x, y)) continue;
      if (std::min({x, y, width - 1 - x, height - 1 - y}) > band) return false;
      const std::array on{y == 0, x == 0, y == height - 1, x == width - 1};
      for (std::size_t side = 0; side < on.size(); ++side) counts[side] += on[side] ? 1 : 0;
    }
  }
  // More than its two corners could account for.
  const auto along = [&](std::size_t side) {
    return counts[side] > (2 * (band + 1)) + ((side % 2 == 0 ? width : height) / 20);
  };
  return (along(0) && (along(1) || along(2))) || (along(1) && along(3));
}

/// On every few pixels. Truncation moves a result further than a step of a large radius does, so
/// it is tried too.
i64 distance_at_radius(const Evidence& evidence, int radius) {
  const auto distance = [&](Rounding rounding) {
    Settings settings = evidence.settings();
    settings.radius = radius;
    settings.rounding = rounding;
    const Image made = evidence.filtered(settings);
    const i64 area = made.size().area();
    i64 sum = 0;
    for (i64 i = 0; i < area; i += 1 + (area >> 16)) {
      sum += colour_error(nth(evidence.result(), i), nth(made, i));
    }
    return sum;
  };
  return std::min(distance(evidence.settings().rounding), distance(Rounding::kZero));
}

/// The distance falls towards the radius that was used, so a few are tried, and then the best one's
/// neighbours.
int nearest_radius(const Evidence& evidence) {
  std::map<int, i64> tried;
  const auto best_after = [&](const std::vector<int>& radii) {
    for (const int radius : radii) {
      if (radius < 0 || radius > kMaxRadius || tried.contains(radius)) continue;
      tried[radius] = distance_at_radius(evidence, radius);
    }
    return std::ranges::min_element(tried, {}, [](const auto& entry) { return entry.second; })
        ->first;
  };
  const int given = evidence.settings().radius;
  int best = best_after({0,   1,          2,         3,         4,         5,        6,  8,
                         12,  16,         24,        32,        48,        64,       96, 128,
                         192, kMaxRadius, given - 1, given + 1, given / 2, 2 * given});
  for (int step = static_cast<int>(std::bit_floor(static_cast<u32>(best) / 2)); step > 0;
       step /= 2) {
    best = best_after({best - step, best + step});
  }
  return best;
}

}  // namespace

Sentence explain_by_overflow(const Evidence& evidence) {
  struct Sum {
    i64 (*kept)(u32);
    const char* words;
  };
  constexpr std::array kSums{Sum{kept_in<u8>, "8 bits, and wrapped around at 256"},
                             Sum{kept_in<std::int16_t>, "16 bits, and wrapped around"},
                             Sum{kept_in<u16>, "16 bits, and wrapped around"}};
  const Settings& s = evidence.settings();
  const auto fits = [&](i64 (*kept)(u32)) {
    const auto fits_in = [&](Stage stage, Window window) {
      window.kept = kept;
      return fits_window(evidence, stage, window);
    };
    return (s.blur && fits_in(Stage::kBlur, blur_window(s))) ||
           (s.pool && fits_in(Stage::kPool, pool_window(s)));
  };
  for (const Sum& sum : kSums) {
    if (fits(sum.kept) && !fits(kept_in<u32>)) {
      return fmt::format("a sum was kept in {}: add up in an int", sum.words);
    }
  }
  return {};
}

Sentence explain_by_early_division(const Evidence& evidence) {
  const Settings& s = evidence.settings();
  if ((s.blur && fits_early_division(evidence, Stage::kBlur, blur_window(s))) ||
      (s.pool && fits_early_division(evidence, Stage::kPool, pool_window(s)))) {
    return "each pixel was divided before it was added, and lost its fraction: add up first, and "
           "divide once";
  }
  return {};
}

Sentence explain_by_border(const Evidence& evidence) {
  constexpr std::array kDeeds{"pixels outside the picture were left out of the mean",
                              "the nearest edge pixel stood in for those outside the picture",
                              "pixels outside the picture were counted as black",
                              "the window wrapped around to the opposite edge",
                              "the picture was mirrored at its edges",
                              "pixels whose window leaves the picture were copied, not blurred"};
  const Settings& given = evidence.settings();
  if (given.pool &&
      fits_window(evidence, Stage::kPool, {0, given.cell - 1, Border::kZero, given.cell})) {
    return "the cells at the right and bottom edges were divided by a whole cell's count: count "
           "only the pixels inside the picture";
  }
  if (!given.blur && !given.samples()) return {};
  const char* const wanted = name_of(given.border, kBorderNames);
  Settings other = given;
  for (std::size_t i = 0; i < kDeeds.size(); ++i) {
    other.border = static_cast<Border>(i);
    if (other.border != given.border && evidence.fits(evidence.filtered(other))) {
      return fmt::format("only the border is wrong: {} (border {}, not {})", kDeeds[i],
                         kBorderNames[i], wanted);
    }
  }
  if (!given.blur || given.pool || !wrong_along_edges(evidence, given.radius)) return {};
  const Size size = evidence.result().size();
  const bool skipped = evidence.left_alone([&](int x, int y) {
    return std::min({x, y, size.width - 1 - x, size.height - 1 - y}) < given.radius;
  });
  return fmt::format(
      "only the border is wrong: pixels whose window reaches the edge {}",
      skipped ? "were never written" : fmt::format("are not treated as border {} says", wanted));
}

Sentence explain_by_radius(const Evidence& evidence) {
  const Settings& given = evidence.settings();
  if (!given.blur) return {};
  Settings other = given;
  other.radius = nearest_radius(evidence);
  if (other.radius != given.radius && evidence.fits(evidence.filtered(other))) {
    const int side = (2 * other.radius) + 1;
    return fmt::format("the blur's radius is {}, not {}: its window is {} × {} pixels",
                       other.radius, given.radius, side, side);
  }
  const int r = given.radius;
  for (const auto& [first, last] : {std::pair(-r, r - 1), {1 - r, r}, {0, r}, {0, 2 * r}}) {
    if (r > 0 && fits_window(evidence, Stage::kBlur, {first, last, given.border})) {
      return fmt::format("the window runs from {} to {}, not from {} to {}: see the loops' bounds",
                         first, last, -r, r);
    }
  }
  return {};
}

}  // namespace gridlens
