#pragma once

#include "app/viewer/session.hpp"
#include "app/viewer/viewer_state.hpp"

namespace gridlens {

/// Counts the histogram of the result on the screen, while it is shown, and of the input of a step
/// whose controls show that.
class HistogramJob {
 public:
  HistogramJob(ViewerState& state, const ui::CanvasImage& result)
      : state_(&state), result_(&result) {}

  void advance(Session& session);
  [[nodiscard]] bool busy() const { return on_host_.busy() || of_input_.busy(); }

 private:
  void follow_input(const std::shared_ptr<const Image>& source);

  ViewerState* state_;
  const ui::CanvasImage* result_;
  u64 texture_revision_ = 0;  ///< Of the last texture that was counted.
  Latest<u64> on_host_;
  Settings followed_;                ///< The last settings that were looked at.
  std::optional<Settings> earlier_;  ///< Those of them that make the input, if a step wants it.
  Latest<std::pair<const Image*, Settings>> of_input_;
};

}  // namespace gridlens
