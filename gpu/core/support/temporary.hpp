#pragma once

#include <filesystem>
#include <functional>

namespace gridlens {

/// A file or folder that is removed when this goes, or when the program is interrupted.
class Temporary {
 public:
  /// `create` makes it, and returns its path.
  explicit Temporary(const std::function<std::filesystem::path()>& create);
  Temporary(const Temporary&) = delete;
  Temporary& operator=(const Temporary&) = delete;
  ~Temporary();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Renames it, and so keeps it. Throws an Error with the cause.
  void keep_as(const std::filesystem::path& target);

  /// For a process that is about to be killed: any other thread that uses one then waits for ever.
  static void remove_all();

 private:
  std::filesystem::path path_;
};

}  // namespace gridlens
