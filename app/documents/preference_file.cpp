#include "app/documents/preference_file.hpp"

#include <ranges>

#include "app/documents/choices.hpp"
#include "app/documents/fields.hpp"
#include "app/io/files.hpp"
#include "gpu/core/support/glib_text.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

constexpr int kVersion = 1;
constexpr std::size_t kMostBytes = 1 << 20;

/// JSON holds only UTF-8, so any other path is stored as a URI.
std::string to_stored(const std::string& path) {
  if (g_utf8_validate(path.c_str(), -1, nullptr) != 0) return path;
  const GlibText uri(g_filename_to_uri(path.c_str(), nullptr, nullptr));
  return uri ? uri.get() : path;
}

Json read_json(const fs::path& path) {
  if (stamp_of(path).value_or(Stamp{}).bytes == 0) return {{"version", kVersion}};
  return parse_json(read_document(path, {}, {}, kMostBytes));
}

Preferences read(const Json& json) {
  const Field root(json);
  root.require_version(kVersion);
  Preferences preferences;
  if (const auto field = root.find("scale")) {
    preferences.scale = static_cast<float>(field->number(kLeastScale, kMostScale));
  }
  if (const auto field = root.find("window")) preferences.window = field->size();
  if (const auto field = root.find("panel_width")) {
    preferences.panel_width = static_cast<float>(field->number(kLeastPanelWidth, kMostPanelWidth));
  }
  if (const auto table = root.find("switches")) {
    for (const auto& member : json["switches"].items()) {
      preferences.switches[member.key()] = (*table)[member.key()].boolean();
    }
  }
  if (const auto list = root.find("recent")) {
    for (std::size_t i = list->length(); i-- > 0;) {
      preferences.note_recent(without_uri(list->item(i).text()));
    }
  }
  return preferences;
}

/// The stored list, with what has come to the front of this window's since.
std::vector<std::string> merged_recent(Preferences stored, const Preferences& before,
                                       const Preferences& now) {
  if (now.recent.empty()) return {};
  for (std::size_t count = 1; count <= now.recent.size(); ++count) {
    const auto newest = now.recent | std::views::take(count) | std::views::reverse;
    Preferences replayed = before;
    for (const std::string& path : newest) {
      replayed.note_recent(path);
      stored.note_recent(path);
    }
    if (replayed.recent == now.recent) break;
  }
  std::ranges::transform(stored.recent, stored.recent.begin(), to_stored);
  return stored.recent;
}

}  // namespace

fs::path preferences_path() {
  return fs::absolute(g_get_user_config_dir()) / "gridlens/preferences.json";
}

Preferences load_preferences(const fs::path& path) {
  return naming("open", path, [&] { return read(read_json(path)); });
}

void save_preferences(const fs::path& path, const Preferences& before, const Preferences& now) {
  naming("save", path, [&] {
    Json json = read_json(path);
    const Preferences stored = read(json);
    if (now.scale != before.scale) json.erase("scale");
    if (now.scale != before.scale && now.scale) json["scale"] = tidy(*now.scale);
    if (now.window != before.window && now.window) json["window"] = to_json(*now.window);
    if (now.panel_width != before.panel_width) json["panel_width"] = tidy(now.panel_width);
    for (const auto& [name, on] : before.switches) {
      if (!now.switches.contains(name) && stored.switches.contains(name)) {
        json["switches"].erase(name);
      }
    }
    for (const auto& [name, on] : now.switches) {
      if (!before.switches.contains(name) || before.switches.at(name) != on) {
        json["switches"][name] = on;
      }
    }
    if (now.recent != before.recent) json["recent"] = merged_recent(stored, before, now);
    std::error_code reported_by_the_write;
    fs::create_directories(path.parent_path(), reported_by_the_write);
    write_file(path, to_text(json));
  });
}

}  // namespace gridlens
