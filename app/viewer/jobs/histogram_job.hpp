#pragma once

#include "app/viewer/session.hpp"
#include "app/viewer/viewer_state.hpp"

namespace gridlens {

/// Counts the histogram of the result on the screen, while it is shown.
class HistogramJob {
 public:
  HistogramJob(ViewerState& state, const ui::CanvasImage& result)
      : state_(&state), result_(&result) {}

  void advance(Session& session);
  [[nodiscard]] bool busy() const { return on_host_.busy(); }

 private:
  ViewerState* state_;
  const ui::CanvasImage* result_;
  u64 texture_revision_ = 0;  ///< Of the last texture that was counted.
  Latest<u64> on_host_;
};

}  // namespace gridlens
