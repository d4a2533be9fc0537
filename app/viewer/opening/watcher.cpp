#include "app/viewer/opening/watcher.hpp"

#include <utility>

#include "ui/platform/window.hpp"

namespace gridlens {

Watcher::Watcher(std::chrono::milliseconds interval)
    : interval_(interval), thread_([this](const std::stop_token& stop) { serve(stop); }) {}

void Watcher::watch(const std::filesystem::path& path, std::optional<Stamp> known) {
  const std::scoped_lock lock(mutex_);
  path_ = path;
  known_ = known;
  changed_ = false;
  pause_.notify_all();
}

bool Watcher::take_change() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(changed_, false);
}

// A change counts once the writer has paused or, if it never does, after a second.
void Watcher::serve(const std::stop_token& stop) {
  const auto most_polls = std::chrono::seconds(1) / interval_;
  std::optional<Stamp> last;
  int polls = 0;
  std::unique_lock lock(mutex_);
  while (pause_.wait(lock, stop, [&] { return !path_.empty(); }) &&
         !pause_.wait_for(lock, stop, interval_, [&] { return stop.stop_requested(); })) {
    const std::filesystem::path path = path_;
    lock.unlock();  // A network folder can be slow to answer.
    const std::optional<Stamp> now = stamp_of(path);
    lock.lock();
    const bool paused = std::exchange(last, now) == now;
    polls = path == path_ && now != known_ ? polls + 1 : 0;
    if (polls == 0 || (!paused && polls < most_polls)) continue;
    polls = 0;
    known_ = now;
    changed_ = true;
    ui::Window::wake();
  }
}

}  // namespace gridlens
