// Work that is done off the window's thread.
#pragma once

#include <functional>
#include <future>
#include <optional>
#include <utility>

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
  void start(Background::Work work) { background_.start(std::move(work)); }

 private:
  std::optional<Key> started_;
  Background background_;
};

}  // namespace gridlens
