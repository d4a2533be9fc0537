// Work that is done off the window's thread.
#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <optional>
#include <thread>

#include "gpu/core/support/stopwatch.hpp"
#include "ui/platform/window.hpp"

namespace gridlens {

/// One piece of work at a time. The work returns what the window's thread then does with it. Its
/// owner declares it last, so that the work is stopped before what it uses is destroyed.
class Background {
 public:
  using Finish = std::function<void()>;
  using Work = std::function<Finish(const std::stop_token&)>;

  [[nodiscard]] bool busy() const { return task_.valid(); }
  /// How long the work has been running; 0 if there is none.
  [[nodiscard]] float milliseconds() const { return busy() ? since_start_.milliseconds() : 0; }

  /// It wakes the window when it is done.
  void start(Work work) {
    std::packaged_task<Finish(const std::stop_token&)> task(std::move(work));
    task_ = task.get_future();
    since_start_ = {};
    thread_ = std::jthread([task = std::move(task)](const std::stop_token& stop) mutable {
      task(stop);
      ui::Window::wake();
    });
  }

  /// Asks the work to end early. What it then returns or throws is dropped.
  void stop() { thread_.request_stop(); }

  /// Finishes work that is done, and says whether there was any. Throws what the work threw.
  bool collect(std::chrono::milliseconds patience = {}) {
    if (!busy() || task_.wait_for(patience) != std::future_status::ready) return false;
    wait();
    return true;
  }

  void wait() {
    if (!busy()) return;
    thread_.join();
    std::future<Finish> done = std::move(task_);
    if (!thread_.get_stop_token().stop_requested()) done.get()();
  }

  void abandon() {
    stop();
    wait();
  }

 private:
  std::future<Finish> task_;
  Stopwatch since_start_;
  std::jthread thread_;
};

/// Background work that keeps up with a changing key: the newest wins.
template <class Key>
class Latest {
 public:
  /// Work that is overtaken has so long to finish, or a dragged slider would never show anything.
  explicit Latest(float grace_ms = 250) : grace_ms_(grace_ms) {}

  [[nodiscard]] bool busy() const { return background_.busy(); }
  /// Whether the last result has been out of date for longer than the eye forgives.
  [[nodiscard]] bool overdue() const { return background_.milliseconds() > 200; }

  /// Call it in every frame. It finishes work that is done, and starts what `make_work` returns if
  /// the key is wanted and new. It waits at most `patience`, and throws what the work threw. A key
  /// may have a member `overtakes(older)`, to let work go on that is still of use.
  template <class MakeWork>
  void follow(bool wanted, const Key& key, const MakeWork& make_work,
              std::chrono::milliseconds patience = {}) {
    background_.collect();
    if (busy() && background_.milliseconds() >= grace_ms_ && (!wanted || overtakes(key))) forget();
    if (!wanted || busy() || started_ == key) return;
    started_ = key;
    background_.start(make_work());
    background_.collect(patience);
  }

  /// Stops any work, and lets the same key be worked on again.
  void forget() {
    background_.stop();
    started_.reset();
  }

 private:
  [[nodiscard]] bool overtakes(const Key& key) const {
    if constexpr (requires { key.overtakes(key); }) {
      return !started_ || key.overtakes(*started_);
    } else {
      return started_ != key;
    }
  }

  float grace_ms_;
  std::optional<Key> started_;
  Background background_;
};

}  // namespace gridlens
