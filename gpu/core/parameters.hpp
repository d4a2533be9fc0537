// One description of each setting, for flags, scenes and tooltips. The filters' own come from
// their options.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "gpu/core/settings.hpp"

namespace gridlens {

struct Parameter {
  enum class Scope : u8 {
    kGroup,   ///< Each group has its own.
    kResult,  ///< It holds for all groups, and bears on the result.
    kLaunch,  ///< It holds for all groups, and only says how they run.
  };

  const char* name = nullptr;
  std::vector<const char*> aliases{};  ///< Other spellings.
  const char* value_name = nullptr;    ///< Null for a switch.
  std::string help;
  Scope scope = Scope::kGroup;
  const char* separator = ",";  ///< What joins a scene's list into the flag's text.
  /// Throws a UsageError. The settings must have the group.
  std::function<void(Settings&, std::size_t group, std::string_view)> parse;
  /// Empty while its step is off.
  std::function<std::string(const Settings&, std::size_t group)> print;
};

/// In the order in which to apply them: `block` selects the naive kernels, `kernel` overrides it.
std::span<const Parameter> parameters();
const Parameter& parameter(std::string_view name);

struct Assignment {
  /// Adds groups as they are needed. Throws a UsageError.
  void apply(Settings& settings) const;

  const Parameter* parameter;
  std::string value;
  std::size_t group = 0;
};

/// Flags win over a scene. A block alone does not undo its choice of teaching kernels.
Settings with_flags(const Settings& scene, const std::vector<Assignment>& flags);

/// The values that give these settings, in order, defaults left out.
std::vector<Assignment> to_assignments(const Settings& settings);

/// The settings as flags: "--grey bt601 --blur 5 --then --blur 2".
std::string to_flags(const Settings& settings);

/// Reads flags as to_flags writes them, and applies them in the order given.
Settings from_flags(std::string_view flags);

}  // namespace gridlens
