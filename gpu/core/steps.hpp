#pragma once

#include <algorithm>
#include <memory>
#include <tuple>

#include "gpu/core/filter.hpp"

namespace gridlens {

constexpr std::size_t kMaxGroups = 16;

/// What stands between two `--then`s: at most one step of each filter, in all_filters()'s order.
struct Group {
  [[nodiscard]] const Step* find(const Filter& filter) const;
  /// The filter's step, or one with its defaults that is off.
  [[nodiscard]] Step get(const Filter& filter) const;
  /// Replaces the step of that filter, or adds it in its place.
  void put(const Step& step);
  [[nodiscard]] bool active() const { return std::ranges::any_of(steps, &Step::active); }
  /// Why the group cannot have its region, if it cannot.
  [[nodiscard]] std::optional<std::string> region_problem() const;

  std::vector<Step> steps;
  Border border = Border::kShrink;
  std::optional<Region> region;  ///< Outside it, the group's input is kept.
  bool operator==(const Group&) const = default;
};

/// The list of steps, in groups. It is a value whose copies share their memory, so that a frame
/// can copy the settings and allocate nothing.
class Steps {
 public:
  /// At least one.
  [[nodiscard]] std::span<const Group> groups() const;

  /// Calls change(std::vector<Group>&). References to steps and groups do not outlast it.
  template <class Change>
  void edit(const Change& change) {
    std::vector<Group> changed(groups().begin(), groups().end());
    change(changed);
    groups_ = std::make_shared<const std::vector<Group>>(std::move(changed));
  }

  /// Calls change(Step&) for each step that is active.
  template <class Change>
  void edit_each(const Change& change) {
    edit([&](std::vector<Group>& all) {
      for (Group& group : all) {
        for (Step& step : group.steps) {
          if (step.active()) change(step);
        }
      }
    });
  }

  /// The first active step that passes a test; null if there is none.
  template <class Test>
  [[nodiscard]] const Step* find_if(const Test& test) const {
    for (const Group& group : groups()) {
      for (const Step& step : group.steps) {
        if (step.active() && std::invoke(test, step)) return &step;
      }
    }
    return nullptr;
  }

  /// Visits the active steps in order.
  template <class Visit>
  void for_each(const Visit& visit) const {
    std::ignore = find_if([&](const Step& step) {
      visit(step);
      return false;
    });
  }

  /// The values of the first active step that has this type; null if there is none.
  template <class Values>
  [[nodiscard]] const Values* find() const {
    const Step* const step = find_if([](const Step& s) { return s.values.holds<Values>(); });
    return step != nullptr ? &step->as<Values>() : nullptr;
  }

  /// The filter's first step that is on, else its first, else one with its defaults that is off.
  [[nodiscard]] Step get(const Filter& filter) const;
  /// Replaces the step that `get` gives. A new one goes into the group `after_regions`.
  void put(const Step& step);
  template <class Values>
  void set(const Values& values) {
    put({&filter_of<Values>(), true, values});
  }
  /// The first group after all that have a region; it may be one past the last. A step that is put
  /// there moves no region off its subject.
  [[nodiscard]] std::size_t after_regions() const;
  /// Adds a step after all the others, in a new group if the last one cannot take it there.
  void append(const Step& step);

  // These take a step of this very list.
  [[nodiscard]] const Group& group_of(const Step& step) const;
  [[nodiscard]] Steps before(const Step& step) const { return side_of(step, false); }
  [[nodiscard]] Steps after(const Step& step) const { return side_of(step, true); }

  /// Whether no step is active.
  [[nodiscard]] bool empty() const { return std::ranges::none_of(groups(), &Group::active); }
  /// The last active step; null if there is none.
  [[nodiscard]] const Step* last() const;
  /// Whether the last step that runs is a codec's, on the whole picture.
  [[nodiscard]] bool end_in_codec() const;
  /// The last active step that measures its input; null if there is none.
  [[nodiscard]] const Step* last_measuring() const;
  [[nodiscard]] Geometry geometry(Size source) const;
  /// The most pixels that the picture has on its way.
  [[nodiscard]] i64 largest_area(Size source) const;
  /// Why a step cannot be done on the picture that it is given, if one cannot.
  [[nodiscard]] std::optional<std::string> size_problem(Size source) const;
  /// Says so if a region has no step, or lies wholly outside the picture that its group is given.
  [[nodiscard]] std::optional<std::string> useless_region(Size source) const;

  bool operator==(const Steps& other) const { return std::ranges::equal(groups(), other.groups()); }

 private:
  [[nodiscard]] const Step* main_step(const Filter& filter) const;
  [[nodiscard]] Steps side_of(const Step& step, bool later) const;

  std::shared_ptr<const std::vector<Group>> groups_;
};

}  // namespace gridlens
