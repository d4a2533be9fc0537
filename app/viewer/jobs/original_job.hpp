#pragma once

#include "app/viewer/background.hpp"
#include "app/viewer/viewer_state.hpp"
#include "ui/canvas/canvas_image.hpp"

namespace gridlens {

/// Readies the unfiltered picture for the canvas, while it is compared with the result.
class OriginalJob {
 public:
  OriginalJob(ViewerState& state, ui::CanvasImage& original)
      : state_(&state), original_(&original) {}

  void advance(const std::shared_ptr<const Image>& source);
  [[nodiscard]] bool busy() const { return latest_.busy(); }

 private:
  ViewerState* state_;
  ui::CanvasImage* original_;
  std::shared_ptr<const Image> source_;
  Latest<const Image*> latest_;
};

}  // namespace gridlens
