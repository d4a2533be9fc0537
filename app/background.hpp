// Work that is done off the window's thread.
#pragma once

#include <functional>
#include <future>
#include <optional>
#include <thread>
#include <utility>

#include "gpu/core/stopwatch.hpp"
#include "ui/window.hpp"

namespace gridlens {

/// One piece of work at a time. The work returns what the window's thread then does with it.
class Background {
 public:
  using Finish = std::function<void()>;
  using Work = std::function<Finish()>;

  [[nodiscard]] bool busy() const { return task_.valid(); }
  /// It wakes the window when it is done.
  void start(Work work) {
    std::packaged_task<Finish()> task(std::move(work));
    task_ = task.get_future();
    thread_ = std::jthread([task = std::move(task)]() mutable {
      task();
      ui::Window::wake();
    });
  }

  /// Finishes work that is done, and says whether there was any. Throws what the work threw.
  bool collect(std::chrono::milliseconds patience = {}) {
    if (!busy() || task_.wait_for(patience) != std::future_status::ready) return false;
    wait();
    return true;
  }

  void wait() {
    if (!busy()) return;
    thread_.join();
    task_.get()();
  }

  /// Waits for the work, and forgets both what it gave and what it threw.
  void abandon() {
    thread_ = {};
    task_ = {};
  }

 private:
  std::future<Finish> task_;
  std::jthread thread_;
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
