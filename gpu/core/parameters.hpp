// One description of each setting, for flags, tooltips and reports.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/core/settings.hpp"

namespace gridlens {

struct Parameter {
  const char* name;
  const char* alias;       ///< Another spelling, or null.
  const char* value_name;  ///< Null for a switch.
  const char* help;
  bool filters;  ///< Whether it bears on the result rather than on how it is computed.
  void (*parse)(Settings&, std::string_view);  ///< Throws a UsageError.
  std::string (*print)(const Settings&);       ///< Empty while the stage is off.
};

/// In the order in which to apply them: `block` selects the naive kernels, `kernel` overrides it.
std::span<const Parameter> parameters();

const Parameter& parameter(std::string_view name);

struct Assignment {
  const Parameter* parameter;
  std::string value;
};

/// The values that give these settings, in order, defaults left out.
std::vector<Assignment> to_assignments(const Settings& settings);

/// The same as flags: "--grey bt601 --blur 5".
std::string to_flags(const Settings& settings);

}  // namespace gridlens
