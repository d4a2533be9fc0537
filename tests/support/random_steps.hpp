#pragma once

#include <random>

#include "gpu/core/settings.hpp"

namespace gridlens {

/// Draws steps from the filters' own descriptions, so that a new filter is tested by being listed.
class RandomSteps {
 public:
  explicit RandomSteps(u32 seed) : random_(seed) {}

  int pick(int least, int most) { return std::uniform_int_distribution(least, most)(random_); }

  /// An active one. Its numbers stay near zero, where the references are quick.
  Step step(const Filter& filter) {
    Step made = filter.step();
    do {
      for (const Option& option : filter.options) {
        if (filter.options.size() > 1 && pick(0, 1) == 0) continue;
        if (const auto& control = option.control;
            control && (option.examples.empty() || pick(0, 1) == 0)) {
          control->set(made, near_zero(control->range));
        } else if (!option.examples.empty()) {
          option.parse(made, one_of(option.examples));
        }
      }
    } while (!made.active());
    return made;
  }

  /// Up to five groups, with borders and regions, of steps that are at least so accurate.
  Settings settings(Size source, Accuracy worst) {
    Settings made;
    made.rounding = static_cast<Rounding>(pick(0, 3));
    made.steps.edit([&](std::vector<Group>& groups) {
      groups.resize(static_cast<std::size_t>(pick(1, 5)));
      for (Group& each : groups) each = group(source, worst);
    });
    // A crop that lies outside is left out.
    made.steps.edit([&](std::vector<Group>& groups) {
      for (Group& each : groups) {
        std::erase_if(each.steps, [&](const Step& step) {
          if (step.filter->size_problem != nullptr && step.filter->size_problem(step, source)) {
            return true;
          }
          source = step.geometry(source).size;
          return false;
        });
      }
      std::erase_if(groups, [](const Group& each) { return each.steps.empty(); });
    });
    return made;
  }

 private:
  template <class List>
  List::value_type one_of(const List& all) {
    return all[static_cast<std::size_t>(pick(0, static_cast<int>(all.size()) - 1))];
  }

  double near_zero(const Range& range) {
    const double steps = range.decimals > 0 ? 8 : 1;
    const double least = std::max(range.least, -3.);
    return pick(static_cast<int>(std::ceil(least * steps)),
                static_cast<int>(std::min(range.most, least + 5) * steps)) /
           steps;
  }

  Group group(Size source, Accuracy worst) {
    Group made;
    made.border = static_cast<Border>(pick(0, 5));
    for (int count = pick(1, 3); count > 0;) {
      const Step drawn = step(*one_of(all_filters()));
      if (drawn.traits().accuracy > worst) continue;
      made.put(drawn);
      --count;
    }
    if (pick(0, 1) == 0) {
      made.region = {{pick(0, source.width / 2), pick(0, source.height / 2)},
                     {pick(1, source.width), pick(1, source.height)}};
    }
    if (made.region_problem()) made.region.reset();
    return made;
  }

  std::mt19937 random_;
};

}  // namespace gridlens
