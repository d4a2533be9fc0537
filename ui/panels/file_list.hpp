#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace gridlens::ui {

struct State;

/// The file dialog's list: thumbnails, names, sizes and dates.
class FileList {
 public:
  struct Entry {
    std::filesystem::path path;
    bool folder = false;
    std::optional<std::string> details;  ///< Read once it is in sight.
  };

  enum class Click : unsigned char { kNone, kOnce, kTwice };

  using Filter = bool (*)(const std::filesystem::path&);
  void filter_with(Filter looks_openable) { looks_openable_ = looks_openable; }

  /// Folders first, in natural order. It stays as it was if there is an error.
  std::error_code read(const std::filesystem::path& folder, bool all_files);
  void show(const std::vector<std::string>& paths);

  /// Shows only the names that hold a text, in any case, and selects none.
  void search(std::string_view text);
  void move(int by);
  /// Null if there is none.
  [[nodiscard]] const Entry* selected() const;
  /// The one that a search has left, if there is but one.
  [[nodiscard]] const Entry* only_match() const;

  Click draw(State& state, float height);

 private:
  Click draw_row(State& state, int row);

  Filter looks_openable_ = nullptr;
  std::vector<Entry> entries_;
  std::vector<std::size_t> rows_;  ///< The entries that the search has left.
  bool searching_ = false;
  int selected_ = -1;
  bool scrolls_ = false;
};

}  // namespace gridlens::ui
