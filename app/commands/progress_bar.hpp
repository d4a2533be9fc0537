#pragma once

#include <mutex>
#include <string_view>

#include "gpu/core/support/stopwatch.hpp"

namespace gridlens {

/// Counts files on standard error, if that is a terminal and there are several. Any thread may use
/// it.
class ProgressBar {
 public:
  explicit ProgressBar(std::size_t files);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { erase(); }

  void count(bool failed);
  /// A message, above the bar.
  void say(std::string_view message);

 private:
  void erase() const noexcept;
  void draw() const;

  std::size_t files_;
  bool shown_;
  std::size_t done_ = 0;
  std::size_t failed_ = 0;
  Stopwatch since_start_;
  std::mutex mutex_;
};

}  // namespace gridlens
