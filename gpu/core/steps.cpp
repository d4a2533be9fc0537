#include "gpu/core/steps.hpp"

#include <fmt/format.h>

#include "gpu/core/support/parse.hpp"

namespace gridlens {

const Step* Group::find(const Filter& filter) const {
  const auto found = std::ranges::find(steps, &filter, &Step::filter);
  return found == steps.end() ? nullptr : &*found;
}

Step Group::get(const Filter& filter) const {
  const Step* const found = find(filter);
  return found != nullptr ? *found : filter.step(false);
}

void Group::put(const Step& step) {
  const auto place = std::ranges::lower_bound(steps, step.filter->index(), {},
                                              [](const Step& s) { return s.filter->index(); });
  if (place != steps.end() && place->filter == step.filter) {
    *place = step;
  } else {
    steps.insert(place, step);
  }
}

std::optional<std::string> Group::region_problem() const {
  // By an unlikely size, so that the answer is the same for every picture.
  constexpr Size kAnySize{65521, 65519};
  for (const Step& step : steps) {
    if (!region || !step.active() || step.geometry(kAnySize).size == kAnySize) continue;
    return fmt::format("{} changes the picture's size, so it cannot have a region",
                       step.filter->name);
  }
  return std::nullopt;
}

std::span<const Group> Steps::groups() const {
  static const Group kEmpty;
  return groups_ && !groups_->empty() ? std::span<const Group>(*groups_) : std::span(&kEmpty, 1);
}

const Step* Steps::main_step(const Filter& filter) const {
  const Step* first = nullptr;
  for (const Group& group : groups()) {
    const Step* const step = group.find(filter);
    if (step != nullptr && step->on) return step;
    if (first == nullptr) first = step;
  }
  return first;
}

Step Steps::get(const Filter& filter) const {
  const Step* const step = main_step(filter);
  return step != nullptr ? *step : filter.step(false);
}

std::size_t Steps::after_regions() const {
  std::size_t index = groups().size();
  while (index > 0 && !groups()[index - 1].region) --index;
  return index;
}

void Steps::put(const Step& step) {
  const Step* const old = main_step(*step.filter);
  const std::size_t index = old != nullptr
                                ? static_cast<std::size_t>(&group_of(*old) - groups().data())
                                : after_regions();
  edit([&](std::vector<Group>& all) {
    all.resize(std::max(all.size(), index + 1));
    all[index].put(step);
  });
}

void Steps::append(const Step& step) {
  edit([&](std::vector<Group>& all) {
    const auto follows = [&](const Step& other) {
      return other.on && other.filter->index() >= step.filter->index();
    };
    if (all.back().region || std::ranges::any_of(all.back().steps, follows)) all.emplace_back();
    all.back().put(step);
  });
}

const Group& Steps::group_of(const Step& step) const {
  return *std::ranges::find(groups(), &step,
                            [&](const Group& group) { return group.find(*step.filter); });
}

Steps Steps::side_of(const Step& step, bool later) const {
  int place = 0;
  std::ignore = find_if([&](const Step& other) {
    ++place;
    return &other == &step;
  });
  Steps side = *this;
  int count = 0;
  side.edit_each([&](Step& other) { other.on = later ? ++count > place : ++count < place; });
  return side;
}

const Step* Steps::last() const {
  const Step* found = nullptr;
  for_each([&](const Step& step) { found = &step; });
  return found;
}

bool Steps::end_in_codec() const {
  const Step* const step = last();
  return step != nullptr && step->filter->kind == Filter::Kind::kCodec && !group_of(*step).region;
}

const Step* Steps::last_measuring() const {
  const Step* found = nullptr;
  for_each([&](const Step& step) { found = step.traits().measures ? &step : found; });
  return found;
}

Geometry Steps::geometry(Size source) const {
  Geometry whole{source};
  for_each([&](const Step& step) {
    if (!group_of(step).region) whole = whole.then(step.geometry(whole.size));
  });
  return whole;
}

i64 Steps::largest_area(Size source) const {
  i64 most = source.area();
  for_each([&](const Step& step) {
    source = step.geometry(source).size;
    most = std::max(most, source.area());
  });
  return most;
}

std::optional<std::string> Steps::size_problem(Size source) const {
  std::optional<std::string> problem;
  for_each([&](const Step& step) {
    if (!problem && step.filter->size_problem != nullptr) {
      problem = step.filter->size_problem(step, source);
    }
    source = step.geometry(source).size;
  });
  return problem;
}

std::optional<std::string> Steps::useless_region(Size source) const {
  for (const Group& group : groups()) {
    if (!group.region || !group.steps.empty()) continue;
    return fmt::format(
        "the region {} has no filter: put it on the same side of --then as its filter",
        region_text(*group.region));
  }
  const Step* const lost = find_if([&](const Step& step) {
    const std::optional<Region>& region = group_of(step).region;
    if (region && !Region{{}, source}.contains(region->corner.x, region->corner.y)) return true;
    source = step.geometry(source).size;
    return false;
  });
  if (lost == nullptr) return std::nullopt;
  return fmt::format("the region {} lies outside the picture, which is {}×{} there",
                     region_text(group_of(*lost).region.value_or(Region{})), source.width,
                     source.height);
}

}  // namespace gridlens
