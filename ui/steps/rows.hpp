// The steps as the panel lists them: one flat list, from which the groups follow.
#pragma once

#include <bitset>
#include <boost/container/small_vector.hpp>
#include <optional>
#include <span>
#include "gpu/core/steps.hpp"

namespace gridlens::ui {

struct Row {
  static constexpr std::size_t kOwnGroup = SIZE_MAX;

  Step step;
  Border border = Border::kShrink;
  std::optional<Region> region;
  std::size_t group =
      0;  ///< The group that it came from. One region may hold for several rows of a group.

  bool operator==(const Row&) const = default;
};

using Rows = boost::container::small_vector<Row, 32>;

/// With a row, switched off, for each filter that is shown at the start, has no step, and is not
/// `dismissed`.
Rows rows_of(const Steps& steps, std::bitset<kMaxFilters> dismissed = {});

/// In as few groups as run them in this order.
Steps steps_of(std::span<const Row> rows);
inline Steps steps_of(const Rows& rows) { return steps_of(std::span(rows.data(), rows.size())); }

/// Changes a row, and those that share its region.
template <class Change>
void edit_with_region(Rows& rows, std::size_t index, const Change& change) {
  const Row edited = rows.at(index);
  for (Row& row : rows) {
    if (&row == &rows[index] || (edited.region && row.region && row.group == edited.group)) {
      change(row);
    }
  }
}

/// The filter's row that acts on the picture as it finally stands: no later one moves pixels, or
/// has a region. If there is none, one is added, switched off.
std::size_t last_row_for(Rows& rows, const Filter& filter);

/// `before` counts the rows as they stand, and may be one past the last.
void move_row(Rows& rows, std::size_t from, std::size_t before);

}  // namespace gridlens::ui
