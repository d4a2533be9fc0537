#pragma once

#include "app/io/frame_cache.hpp"
#include "app/viewer/background.hpp"
#include "app/viewer/opening/opener.hpp"
#include "app/viewer/viewer_state.hpp"

namespace gridlens {

/// Brings up the layer of the open picture that is wanted, and plays an animation.
class Player {
 public:
  /// With `autoplay`, an animation starts when it is opened.
  Player(ViewerState& state, bool autoplay) : state_(&state), autoplay_(autoplay) {}

  /// Throws what failed; the last good layer then stays.
  void advance(const Opener& opener);

  [[nodiscard]] const Picture& picture() const { return picture_; }
  /// Whether the picture is to come up with the last one's zoom and pan.
  [[nodiscard]] bool keeps_view() const { return keeps_view_; }
  [[nodiscard]] bool busy() const { return background_.busy(); }
  /// In seconds; nothing unless it plays.
  [[nodiscard]] std::optional<double> until_next_layer() const;

 private:
  void open(const Opener& opener);
  void keep_time();
  void fetch();
  [[nodiscard]] float delay_of(int layer) const;

  ViewerState* state_;
  bool autoplay_;
  std::shared_ptr<const Image> opened_;
  Picture picture_;
  bool keeps_view_ = false;
  std::unique_ptr<FrameCache> frame_cache_;
  int asked_ = 0;  ///< The layer that was last fetched, or tried.
  bool was_playing_ = false;
  Stopwatch since_tick_;
  float shown_ms_ = 0;  ///< How much of its delay the wanted layer has had.
  Background background_;
};

}  // namespace gridlens
