// Mistakes in the window, the border and the sums of a blur or a pool.
#include <fmt/core.h>

#include <bit>
#include <map>

#include "app/lab/diagnosis/causes.hpp"
#include "app/lab/diagnosis/window_mean.hpp"

namespace gridlens {
namespace {

/// Tries other windows in the place of the chain's blur or pool.
class Windows {
 public:
  Windows(const Evidence& evidence, const Step* step)
      : evidence_(&evidence), step_(step), input_(evidence.before(*step)) {}

  /// One for each such filter that the steps have.
  static std::vector<Windows> all(const Evidence& evidence) {
    std::vector<Windows> found;
    for (const Step* const step : {evidence.step<BlurValues>(), evidence.step<PoolValues>()}) {
      if (step != nullptr) found.emplace_back(evidence, step);
    }
    return found;
  }

  [[nodiscard]] Size input_size() const { return input_.size(); }
  [[nodiscard]] bool blurs() const { return step_->values.holds<BlurValues>(); }
  [[nodiscard]] WindowMean right() const {
    return blurs() ? WindowMean::of_blur(step_->as<BlurValues>().radius,
                                         evidence_->settings().steps.group_of(*step_).border)
                   : WindowMean::of_pool(step_->as<PoolValues>().cell);
  }
  /// The right one, but for a member.
  template <class Value>
  [[nodiscard]] WindowMean with(Value WindowMean::* member,
                                std::type_identity_t<Value> value) const {
    WindowMean window = right();
    window.*member = value;
    return window;
  }

  /// Whether it explains what the right one, which truncates as well, does not.
  [[nodiscard]] bool fit(const WindowMean& window) const {
    return may_fit(window) && evidence_->fits(made(window, input_)) &&
           !evidence_->fits(made(right(), input_));
  }
  [[nodiscard]] bool fit_exactly(const WindowMean& window) const {
    return may_fit(window) && evidence_->fits_exactly(made(window, input_));
  }

  /// Whether each pixel was divided by the count, and truncated, before it was added. The edges,
  /// where the count may be another, are left out.
  [[nodiscard]] bool fit_early_division() const {
    const WindowMean window = right();
    const auto cut = [&](u8 value) { return static_cast<u8>(value - (value % window.area())); };
    const Image terms = drawn(input_.size(), [&](int x, int y) {
      const Rgba p = input_(x, y);
      return Rgba{cut(p.r), cut(p.g), cut(p.b), p.a};
    });
    return evidence_->fits_exactly(made(window, terms), blurs() ? window.down.last : 1);
  }

 private:
  [[nodiscard]] Image made(const WindowMean& window, const Image& input) const {
    return evidence_->after(*step_, window.of(input));
  }

  /// Where no step follows, a few rows rule most windows out.
  [[nodiscard]] bool may_fit(const WindowMean& window) const {
    constexpr int kFirstRows = 8;
    const Steps& steps = evidence_->settings().steps;
    return step_ != steps.last() || evidence_->begins_with(window.of(input_, kFirstRows));
  }

  const Evidence* evidence_;
  const Step* step_;
  Image input_;
};

/// Whether a pool is right in its whole cells, and wrong all along an edge that cuts the others
/// short.
bool wrong_in_cut_cells(const Evidence& evidence, Size input) {
  const int cell = evidence.values<PoolValues>().cell;
  const Size cells{input.width / cell, input.height / cell};
  const Size whole = evidence.transposed() ? cells.transposed() : cells;
  const auto [width, height] = evidence.result().size();
  if (whole.area() == 0 || !evidence.right_within(whole)) return false;
  int wrong = 0;
  for (int x = 0; x < width; ++x) wrong += evidence.wrong(x, height - 1) ? 1 : 0;
  for (int y = 0; y < height; ++y) wrong += evidence.wrong(width - 1, y) ? 1 : 0;
  return wrong > 2 + (std::min(width, height) / 20);
}

Sentence explain_by_cut_cells(const Evidence& evidence) {
  if (!evidence.has<PoolValues>()) return {};
  const Windows cells(evidence, evidence.step<PoolValues>());
  if (cells.fit(cells.with(&WindowMean::border, Border::kZero))) {
    return "the cells at the right and bottom edges were divided by a whole cell's count: count "
           "only the pixels inside the picture";
  }
  if (!wrong_in_cut_cells(evidence, cells.input_size())) return {};
  return "only the cells that the picture's edge cuts short are wrong: take only the pixels inside "
         "the picture";
}

Sentence explain_by_lost_lines(const Evidence& evidence) {
  const Windows windows(evidence, evidence.step<BlurValues>());
  if (windows.fit(windows.with(&WindowMean::lost_first, 1))) {
    return "only the border is wrong: the first row and column were left out, as by > 0 where >= 0 "
           "belongs";
  }
  if (!windows.fit(windows.with(&WindowMean::lost_last, 1))) return {};
  return "only the border is wrong: the last row and column were left out, as by < width - 1 where "
         "< width belongs";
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
    Settings settings = evidence.with(BlurValues{radius});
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
      if (radius < 0 || radius > filters::blur::kMaxRadius || tried.contains(radius)) continue;
      tried[radius] = distance_at_radius(evidence, radius);
    }
    return std::ranges::min_element(tried, {}, [](const auto& entry) { return entry.second; })
        ->first;
  };
  const int given = evidence.values<BlurValues>().radius;
  int best = best_after({0,         1,         2,         3,        4,   5,
                         6,         8,         12,        16,       24,  32,
                         48,        64,        96,        128,      192, filters::blur::kMaxRadius,
                         given - 1, given + 1, given / 2, 2 * given});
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
                             Sum{kept_in<std::int8_t>, "8 bits, and wrapped around at 128"},
                             Sum{kept_in<std::int16_t>, "16 bits, and wrapped around"},
                             Sum{kept_in<u16>, "16 bits, and wrapped around"}};
  for (const Windows& windows : Windows::all(evidence)) {
    for (const Sum& sum : kSums) {
      if (windows.fit(windows.with(&WindowMean::kept, sum.kept))) {
        return fmt::format("a sum was kept in {}: add up in an int", sum.words);
      }
    }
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
  if (const Sentence found = explain_by_cut_cells(evidence)) return found;
  const Steps& steps = evidence.settings().steps;
  const Step* const user = steps.find_if([](const Step& step) { return step.filter->uses_border; });
  if (user == nullptr) return {};
  const Group& group = steps.group_of(*user);
  const auto index = static_cast<std::size_t>(&group - steps.groups().data());
  const char* const wanted = name_of(group.border, kBorderNames);
  for (std::size_t i = 0; i < kDeeds.size(); ++i) {
    const auto border = static_cast<Border>(i);
    Settings other = evidence.settings();
    other.steps.edit([&](std::vector<Group>& groups) { groups[index].border = border; });
    if (border != group.border && evidence.fits(evidence.filtered(other))) {
      return fmt::format("only the border is wrong: {} (border {}, not {})", kDeeds[i],
                         kBorderNames[i], wanted);
    }
  }
  if (!evidence.has<BlurValues>()) return {};
  const auto given = evidence.values<BlurValues>();
  if (const Sentence found = explain_by_lost_lines(evidence)) return found;
  if (evidence.has<PoolValues>() || !wrong_along_edges(evidence, given.radius)) return {};
  const Size size = evidence.result().size();
  const bool skipped = evidence.left_alone([&](int x, int y) {
    return std::min({x, y, size.width - 1 - x, size.height - 1 - y}) < given.radius;
  });
  return fmt::format(
      "only the border is wrong: pixels whose window reaches the edge {}",
      skipped ? "were never written" : fmt::format("are not treated as border {} says", wanted));
}

Sentence explain_by_radius(const Evidence& evidence) {
  if (!evidence.has<BlurValues>()) return {};
  const auto given = evidence.values<BlurValues>();
  const BlurValues other{nearest_radius(evidence)};
  if (other != given && evidence.fits(evidence.filtered(evidence.with(other)))) {
    const int side = (2 * other.radius) + 1;
    return fmt::format("the blur's radius is {}, not {}: its window is {} × {} pixels",
                       other.radius, given.radius, side, side);
  }
  const int r = given.radius;
  if (r == 0) return {};
  const Windows windows(evidence, evidence.step<BlurValues>());
  for (const Reach reach : {Reach{-r, r - 1}, {1 - r, r}, {0, r}, {0, 2 * r}, {0, 0}}) {
    for (const auto& [window, where] :
         {std::pair(WindowMean{reach, reach, windows.right().border}, ""),
          {windows.with(&WindowMean::across, reach), " along x"},
          {windows.with(&WindowMean::down, reach), " along y"}}) {
      if (windows.fit(window)) {
        return fmt::format(
            "the window runs from {} to {}{}, not from {} to {}: see the loops' bounds",
            reach.first, reach.last, where, -r, r);
      }
    }
  }
  return {};
}

Sentence explain_by_cell(const Evidence& evidence) {
  const int cell = evidence.values<PoolValues>().cell;
  if (!evidence.has<PoolValues>()) return {};
  const Windows cells(evidence, evidence.step<PoolValues>());
  for (const int side : {1, cell + 1, cell - 1}) {
    if (side < 1 || side == cell ||
        !cells.fit({{0, side - 1}, {0, side - 1}, Border::kShrink, cell})) {
      continue;
    }
    if (side == 1) return "each cell gave only its first pixel, not its mean";
    return fmt::format("each mean is of {0} × {0} pixels, not {1} × {1}: see the loops' bounds",
                       side, cell);
  }
  return {};
}

Sentence explain_by_division(const Evidence& evidence) {
  for (const Windows& windows : Windows::all(evidence)) {
    const WindowMean right = windows.right();
    const u32 side = right.across.length();
    const u32 half = side / 2;
    for (const u32 divisor : {1U, side, 2 * side, half, half * half, 4 * half * half, 9U}) {
      if (divisor == 0 || divisor == right.area() ||
          !windows.fit(windows.with(&WindowMean::divisor, divisor))) {
        continue;
      }
      return fmt::format("a sum of up to {} pixels was {}: divide it by their number", right.area(),
                         divisor == 1 ? "never divided" : fmt::format("divided by {}", divisor));
    }
    if (windows.fit_exactly(windows.with(&WindowMean::count_from, 1))) {
      return "the sum was divided by one more than its number of pixels: see where the count "
             "begins";
    }
    if (windows.fit_early_division()) {
      return "each pixel was divided before it was added, and lost its fraction: add up first, and "
             "divide once";
    }
  }
  return {};
}

}  // namespace gridlens
