#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "app/documents/choices.hpp"

namespace gridlens {

/// What the user has chosen in the window that lasts to the next start. Flags and scenes leave it
/// alone.
struct Preferences {
  static constexpr std::size_t kMostRecent = 12;

  /// Nothing unless the user has set that switch.
  [[nodiscard]] std::optional<bool> find(const std::string& name) const {
    const auto found = switches.find(name);
    return found == switches.end() ? std::nullopt : std::optional(found->second);
  }

  void note_recent(const std::string& path) {
    std::erase(recent, path);
    recent.insert(recent.begin(), path);
    recent.resize(std::min(recent.size(), kMostRecent));
  }

  std::map<std::string, bool> switches;  ///< By the names in the table of actions.
  std::optional<float> scale;            ///< Nothing for the monitor's.
  std::optional<Size> window;
  std::vector<std::string> recent;  ///< The newest is first.
  float panel_width = kLeastPanelWidth;
  bool operator==(const Preferences&) const = default;
};

}  // namespace gridlens
