// Options whose parsing, printing and control all follow from a range or a list of names.
#pragma once

#include <fmt/format.h>
#include "gpu/core/filter.hpp"
#include "gpu/core/support/parse.hpp"

namespace gridlens {

/// Throws a UsageError.
inline double parse_within(std::string_view text, const Range& range) {
  if (range.decimals > 0) return parse_decimal(text, range.least, range.most) + 0.;
  return parse_integer(text, static_cast<int>(range.least), static_cast<int>(range.most));
}

/// Makes `option` set the member of a step's values that `control` describes.
template <class Values, auto Member>
Option controlled(Option option, Control control) {
  using Value = std::remove_reference_t<decltype(Values().*Member)>;
  control.get = [](const Step& step) { return static_cast<double>(step.as<Values>().*Member); };
  control.set = [](Step& step, double value) {
    using Number = std::conditional_t<std::is_enum_v<Value>, int, Value>;
    step.as<Values>().*Member = static_cast<Value>(static_cast<Number>(value));
  };
  option.parse = [control](Step& step, std::string_view text) {
    const auto in_full = std::ranges::find(control.long_choices, normalised(text));
    if (in_full != control.long_choices.end()) {
      text = control.choices[static_cast<std::size_t>(in_full - control.long_choices.begin())];
    }
    control.set(step, control.choices.empty()
                          ? parse_within(text, control.range)
                          : static_cast<double>(parse_choice(text, control.choices)));
  };
  option.print = [control](const Step& step) -> std::string {
    const double value = control.get(step);
    return control.choices.empty() ? fmt::format("{}", value)
                                   : control.choices[static_cast<std::size_t>(value)];
  };
  if (control.help == nullptr) control.help = option.help;
  if (!control.choices.empty()) {
    control.range.most = static_cast<double>(control.choices.size() - 1);
  }
  option.control = std::move(control);
  return option;
}

/// For one of several options: it is left out of the flags while it has its default.
inline Option unless_default(Option option) {
  option.print = [print = option.print](const Step& step) {
    const std::string value = print(step);
    return value == print(step.filter->step()) ? "" : value;
  };
  return option;
}

}  // namespace gridlens
