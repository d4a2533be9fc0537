#pragma once

#include <tuple>

#include "app/lab/tracer.hpp"
#include "app/viewer/background.hpp"
#include "app/viewer/viewer_state.hpp"

namespace gridlens {

/// Works out what the tab in sight shows of the launch on the screen, when either changes.
class LaunchAnalysis {
 public:
  explicit LaunchAnalysis(ViewerState& state) : state_(&state) {}

  void advance(const std::shared_ptr<const Image>& picture,
               const std::shared_ptr<const UserKernel>& kernel);
  [[nodiscard]] bool busy() const {
    return warp_.busy() || launch_.busy() || block_.busy() || contenders_.busy();
  }

 private:
  using Sweeps = std::vector<std::shared_ptr<const Sweep>>;

  /// The one in the window, then the built-in ones.
  Sweeps sweeps();
  void find_residency();
  void find_recorded_times();
  void find_schedule();
  void trace(const Tracer& tracer);
  void compare(const Tracer& tracer);

  ViewerState* state_;
  Sweeps builtin_;
  // What each finding was made for.
  std::tuple<u64, std::size_t, std::optional<std::size_t>, int> residency_for_;
  std::tuple<u64, std::size_t, std::shared_ptr<const Sweep>> times_for_;
  std::shared_ptr<const Replay> schedule_for_;
  // A kernel is traced anew for each revision if its source or its picture count.
  Latest<std::tuple<Pass, u64, WarpId, int>> warp_;
  Latest<std::pair<Pass, u64>> launch_;
  Latest<std::tuple<Pass, u64, Index>> block_;
  Latest<std::tuple<u64, Settings, std::shared_ptr<const Sweep>>> contenders_;
};

}  // namespace gridlens
