// Work that is done off the window's thread.
#pragma once

#include <functional>
#include <future>
#include <optional>
#include <utility>

#include "gpu/core/stopwatch.hpp"

namespace gridlens {

/// One piece of work at a time. The work returns what the window's thread then does with it.
class Background {
 public:
  using Finish = std::function<void()>;
  using Work = std::function<Finish()>;

  [[nodiscard]] bool busy() const { return task_.valid(); }
  void start(Work work) { task_ = std::async(std::launch::async, std::move(work)); }

  /// Finishes work that is done, and says whether there was any. Throws what the work threw.
  bool collect() {
    if (!busy() || task_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
      return false;
    }
    wait();
    return true;
  }

  void wait() {
    if (busy()) task_.get()();
  }

 private:
  std::future<Finish> task_;
};

/// Keeps up with a key that changes: the newest wins.
template <class Key>
class Follower {
 public:
  [[nodiscard]] bool busy() const { return background_.busy(); }

  /// Finishes work that is done. Returns whether to start more: the key is wanted, and new.
  bool due(bool wanted, const Key& key) {
    background_.collect();
    return wanted && !busy() && std::exchange(started_, key) != key;
  }
  void start(Background::Work work) {
    since_start_ = {};
    background_.start(std::move(work));
  }
  /// Whether the last result has been out of date for longer than the eye forgives.
  [[nodiscard]] bool overdue() const { return busy() && since_start_.milliseconds() > 200; }

 private:
  std::optional<Key> started_;
  Stopwatch since_start_;
  Background background_;
};

}  // namespace gridlens
