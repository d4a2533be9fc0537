#include "app/viewer/opening/preloader.hpp"

#include <algorithm>

namespace gridlens {

Preloader::Preloader() {
  progress_.admit = [](Size size, int depth) {
    if (!fits(size, depth)) throw Cancelled();
  };
  thread_ = std::jthread([this](const std::stop_token& stop) { serve(stop); });
}

Preloader::~Preloader() { want({}, {}); }

void Preloader::want(const Picture& open, const std::vector<std::string>& others) {
  const std::scoped_lock lock(mutex_);
  const auto wanted = [&](const std::string& name) { return std::ranges::count(others, name) > 0; };
  std::erase_if(loaded_, [&](const auto& entry) { return !wanted(entry.first); });
  if (open.stamp && fits(open.image->size(), open.depth)) loaded_[open.name] = open;
  if (!wanted(loading_)) stop_loading_.request_stop();
  queue_.assign(others.begin(), others.end());
  changed_.notify_all();
}

Picture Preloader::load(const std::string& name, Progress& progress) {
  const std::optional<Stamp> stamp = stamp_of(name);
  {
    std::unique_lock lock(mutex_);
    queue_.clear();
    if (loading_ != name) stop_loading_.request_stop();
    while (!changed_.wait_for(lock, std::chrono::milliseconds(20),
                              [&] { return loading_ != name || name.empty(); })) {
      progress.throw_if_stopped();
      progress.fraction = progress_.fraction.load();
    }
    const auto found = loaded_.find(name);
    if (found != loaded_.end() && found->second.stamp == stamp) return found->second;
  }
  return load_picture(name, progress);
}

bool Preloader::holds(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  return loaded_.contains(name);
}

void Preloader::serve(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (changed_.wait(lock, stop, [&] { return !queue_.empty(); })) {
    const std::string name = queue_.front();
    queue_.pop_front();
    if (loaded_.contains(name)) continue;
    loading_ = name;
    stop_loading_ = {};
    progress_.stop = stop_loading_.get_token();
    progress_.fraction = 0;
    lock.unlock();
    std::optional<Picture> picture;
    try {
      picture = load_picture(name, progress_);
    } catch (const std::exception&) {
      picture.reset();  // The user hears of it on asking for that picture.
    }
    lock.lock();
    if (picture && !stop_loading_.stop_requested()) loaded_[name] = *picture;
    loading_.clear();
    changed_.notify_all();
  }
}

}  // namespace gridlens
