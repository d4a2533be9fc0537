// The preferences' file. Errors name it, and the key or line.
#pragma once

#include <filesystem>

#include "ui/preferences.hpp"

namespace gridlens {

/// gridlens/preferences.json under XDG_CONFIG_HOME, or else ~/.config.
std::filesystem::path preferences_path();

/// The defaults, if there is no such file.
ui::Preferences load_preferences(const std::filesystem::path& path);

/// Stores only what differs between the two, so that other windows' changes stay. A file that
/// cannot be read is never replaced.
void save_preferences(const std::filesystem::path& path, const ui::Preferences& before,
                      const ui::Preferences& now);

}  // namespace gridlens
