#pragma once

#include <atomic>
#include <exception>
#include <functional>

#include <stop_token>
#include "gpu/core/pixels/view.hpp"

namespace gridlens {

/// Thrown out of work that nobody waits for any more. It is no Error, and has no message.
struct Cancelled : std::exception {};

/// What the thread that opens or saves a picture shares with the one that waits for it.
struct Progress {
  void throw_if_stopped() const {
    if (stop.stop_requested()) throw Cancelled();
  }

  /// Throws Cancelled once a stop is requested.
  void report(i64 done, i64 all) {
    throw_if_stopped();
    fraction = static_cast<float>(done) / static_cast<float>(all);
  }

  [[nodiscard]] bool for_thumbnail() const { return enough_side != kAnySide; }

  std::atomic<float> fraction = 0;
  std::stop_token stop;
  /// Hears of a picture's size and bits per sample before memory is taken for it. It may wait, or
  /// throw Cancelled.
  std::function<void(Size, int depth)> admit;
  /// Whether the top of a JPEG that is cut short will do.
  bool accepts_part = false;
  /// The one to decode or, past the end, the last.
  int layer = 0;
  /// For a thumbnail: a decoder may shrink the picture as long as a side has so many pixels.
  int enough_side = kAnySide;

  static constexpr int kAnySide = 1 << 16;
};

}  // namespace gridlens
