// Options whose parsing, printing and control all follow from a range or a list of names.
#pragma once

#include "gpu/core/filter.hpp"
#include "gpu/core/support/parse.hpp"

namespace gridlens {

/// Makes `option` set the member of a step's values that `control` describes.
template <class Values, auto Member>
Option controlled(Option option, Control control) {
  control.get = [](const Step& step) { return static_cast<int>(step.as<Values>().*Member); };
  control.set = [](Step& step, int value) {
    auto& member = step.as<Values>().*Member;
    member = static_cast<std::remove_reference_t<decltype(member)>>(value);
  };
  option.parse = [control](Step& step, std::string_view text) {
    control.set(step, control.choices.empty()
                          ? parse_integer(text, control.least, control.most)
                          : static_cast<int>(parse_choice(text, control.choices)));
  };
  option.print = [control](const Step& step) -> std::string {
    const int value = control.get(step);
    return control.choices.empty() ? std::to_string(value)
                                   : control.choices[static_cast<std::size_t>(value)];
  };
  if (control.help == nullptr) control.help = option.help;
  if (!control.choices.empty()) control.most = static_cast<int>(control.choices.size()) - 1;
  option.control = std::move(control);
  return option;
}

}  // namespace gridlens
