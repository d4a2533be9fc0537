#include "gpu/core/user_kernel/footprint.hpp"

#include <algorithm>
#include <map>

namespace gridlens {
namespace {

struct Period {
  i64 length = 0;
  i64 repeats = 0;
};

/// The commonest distance between the places where a coordinate falls back by most of its range.
Period period_of(const std::vector<Index>& touchers, int Index::* axis, int range) {
  std::map<i64, i64> distances;
  i64 last_fall = -1;
  i64 falls = 0;
  int before = 0;
  for (i64 element = -1; const Index toucher : touchers) {
    ++element;
    if (toucher == Footprint::kUntouched) continue;
    if (2 * (before - toucher.*axis) >= range) {
      if (last_fall >= 0) ++distances[element - last_fall];
      last_fall = element;
      ++falls;
    }
    before = toucher.*axis;
  }
  Period commonest;
  for (const auto& [length, repeats] : distances) {
    if (repeats > commonest.repeats) commonest = {length, repeats};
  }
  return 2 * commonest.repeats >= falls ? commonest : Period{};
}

}  // namespace

std::optional<Footprint::Rows> Footprint::rows() const {
  const Size range = threads();
  const Period along_x = period_of(touchers, &Index::x, range.width);
  const Period along_y = period_of(touchers, &Index::y, range.height);
  const bool turned = along_y.repeats > along_x.repeats;
  const Period& found = turned ? along_y : along_x;
  if (found.repeats == 0 || range.height < 2) return std::nullopt;
  return Rows{found.length, turned};
}

Size Footprint::threads() const {
  Size range;
  for (const auto [x, y] : touchers) {
    range = {std::max(range.width, x + 1), std::max(range.height, y + 1)};
  }
  return range;
}

i64 Footprint::end() const {
  const auto last = std::ranges::find_if(touchers.rbegin(), touchers.rend(),
                                         [](Index toucher) { return toucher != kUntouched; });
  return touchers.rend() - last;
}

int nearest_channel_count(double samples_per_pixel) {
  if (samples_per_pixel < 2) return 1;
  return samples_per_pixel < 3.5 ? 3 : 4;
}

}  // namespace gridlens
