#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "app/io/files.hpp"

namespace gridlens {

/// Wakes the window when a file or a folder has changed. It asks the file system at
/// intervals, which unlike inotify also works through links and on network folders.
class Watcher {
 public:
  explicit Watcher(std::chrono::milliseconds interval = std::chrono::milliseconds(200));

  /// `known` is the stamp that counts as unchanged. An empty path is not watched.
  void watch(const std::filesystem::path& path, std::optional<Stamp> known);
  /// True once for each change.
  bool take_change();

 private:
  void serve(const std::stop_token& stop);

  std::chrono::milliseconds interval_;
  std::mutex mutex_;
  std::condition_variable_any pause_;
  std::filesystem::path path_;
  std::optional<Stamp> known_;
  bool changed_ = false;
  std::jthread thread_;
};

}  // namespace gridlens
