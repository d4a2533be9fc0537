#include "ui/steps/rows.hpp"

#include <algorithm>
#include <vector>

namespace gridlens::ui {
namespace {

bool has_step(const Steps& steps, const Filter& filter) {
  return std::ranges::any_of(steps.groups(),
                             [&](const Group& group) { return group.find(filter) != nullptr; });
}

/// Whether it only scales, and does the same to a picture that lies on its side.
bool commutes_with_turning(const Step& step) {
  constexpr Size kAnySize{60000, 40000};
  const auto [size, placement] = step.geometry(kAnySize);
  return !step.filter->fits_one_picture && !placement.transposed &&
         placement.shift == Placement{}.shift &&
         step.geometry(kAnySize.transposed()).size == size.transposed();
}

bool can_join(const Group& group, const Row& last, const Row& next) {
  const bool bordered =
      next.step.filter->uses_border &&
      std::ranges::any_of(group.steps, [](const Step& step) { return step.filter->uses_border; });
  return last.step.filter->index() < next.step.filter->index() && last.region == next.region &&
         (!next.region || last.group == next.group) && (!bordered || group.border == next.border);
}

}  // namespace

Rows rows_of(const Steps& steps, std::bitset<kMaxFilters> dismissed) {
  Rows rows;
  const auto add_group = [&](const Group& group, std::size_t index, bool with_unused) {
    for (const Filter* const filter : all_filters()) {
      const bool unused = with_unused && filter->shown_at_start && !dismissed[filter->index()] &&
                          !has_step(steps, *filter);
      if (unused || group.find(*filter) != nullptr) {
        rows.push_back({group.get(*filter), group.border, group.region, index});
      }
    }
  };
  const std::span<const Group> groups = steps.groups();
  const std::size_t home = steps.after_regions();
  for (std::size_t i = 0; i < groups.size(); ++i) add_group(groups[i], i, i == home);
  if (home == groups.size()) add_group({}, home, true);
  return rows;
}

Steps steps_of(std::span<const Row> rows) {
  Steps steps;
  steps.edit([&](std::vector<Group>& groups) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Row& row = rows[i];
      if (i > 0 && !can_join(groups.back(), rows[i - 1], row)) groups.emplace_back();
      Group& group = groups.back();
      group.steps.push_back(row.step);
      group.region = row.region;
      if (row.step.filter->uses_border) group.border = row.border;
    }
    // In a lone group, rows_of puts the unused ones back in the same places.
    if (groups.size() > 1 || groups[0].region) return;
    std::erase_if(groups[0].steps, [](const Step& step) {
      return step.filter->shown_at_start && step == step.filter->step(false);
    });
  });
  return steps;
}

std::size_t last_row_for(Rows& rows, const Filter& filter) {
  const auto stands_in_the_way = [&](const Row& row) {
    return row.step.filter == &filter || row.region ||
           (row.step.active() && row.step.filter->kind == Filter::Kind::kGeometry &&
            !commutes_with_turning(row.step));
  };
  auto place = std::ranges::find_if(rows.rbegin(), rows.rend(), stands_in_the_way).base();
  if (place != rows.begin() && place[-1].step.filter == &filter && !place[-1].region) {
    --place;
  } else {
    place = std::find_if(place, rows.end(),
                         [&](const Row& row) { return row.step.filter->index() > filter.index(); });
    place = rows.insert(place, {filter.step(false), Border::kShrink, std::nullopt});
  }
  return static_cast<std::size_t>(place - rows.begin());
}

void move_row(Rows& rows, std::size_t from, std::size_t before) {
  const auto at = [&](std::size_t index) {
    return rows.begin() + static_cast<std::ptrdiff_t>(index);
  };
  if (before > from) {
    std::rotate(at(from), at(from + 1), at(before));
  } else {
    std::rotate(at(before), at(from), at(from + 1));
  }
}

}  // namespace gridlens::ui
