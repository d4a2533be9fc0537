#pragma once

#include <condition_variable>
#include <mutex>

#include "gpu/core/pixels/view.hpp"

namespace gridlens {

/// Bytes that threads take and give back.
class MemoryBudget {
 public:
  explicit MemoryBudget(i64 most) : most_(most) {}

  /// Waits until there is room. With nothing else taken, there always is.
  void take(i64 bytes) {
    std::unique_lock lock(mutex_);
    given_back_.wait(lock, [&] { return taken_ == 0 || taken_ + bytes <= most_; });
    taken_ += bytes;
  }

  void give_back(i64 bytes) {
    const std::scoped_lock lock(mutex_);
    taken_ -= bytes;
    given_back_.notify_all();
  }

 private:
  i64 most_;
  i64 taken_ = 0;
  std::mutex mutex_;
  std::condition_variable given_back_;
};

}  // namespace gridlens
