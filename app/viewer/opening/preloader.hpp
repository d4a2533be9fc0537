#pragma once

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "app/io/pictures.hpp"

namespace gridlens {

/// Loads the pictures that are likely to be asked for next. Any thread may use it.
class Preloader {
 public:
  /// A larger picture is loaded only when it is asked for, and is not kept.
  static constexpr i64 kMostPixels = 100'000'000;

  Preloader();
  Preloader(const Preloader&) = delete;
  Preloader& operator=(const Preloader&) = delete;
  ~Preloader();

  /// Keeps the open picture, loads the others in their order, and forgets all the rest.
  void want(const Picture& open, const std::vector<std::string>& others);

  /// As load_picture, but at once if the picture is here and its file is unchanged.
  Picture load(const std::string& name, Progress& progress);

  bool holds(const std::string& name);

 private:
  /// A deep picture takes five times the memory.
  static bool fits(Size size, int depth) {
    return size.area() * (depth > 8 ? 5 : 1) <= kMostPixels;
  }

  void serve(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::deque<std::string> queue_;
  std::map<std::string, Picture> loaded_;
  std::string loading_;
  std::stop_source stop_loading_;
  Progress progress_;
  std::jthread thread_;
};

}  // namespace gridlens
