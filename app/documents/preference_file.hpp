// The preferences' file. Errors name it, and the key or line.
#pragma once

#include <filesystem>

#include "app/documents/preferences.hpp"

namespace gridlens {

/// gridlens/preferences.json under XDG_CONFIG_HOME, or else ~/.config.
std::filesystem::path preferences_path();

/// The defaults, if there is no such file.
Preferences load_preferences(const std::filesystem::path& path);

/// Stores only what differs between the two, so that other windows' changes stay. A file that
/// cannot be read is never replaced.
void save_preferences(const std::filesystem::path& path, const Preferences& before,
                      const Preferences& now);

}  // namespace gridlens
