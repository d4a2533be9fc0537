#pragma once

#include <tuple>

#include "app/viewer/background.hpp"
#include "app/viewer/viewer_state.hpp"

namespace gridlens {

/// Works out what the tab in sight shows of the launch on the screen, when either changes.
class LaunchAnalysis {
 public:
  explicit LaunchAnalysis(ViewerState& state) : state_(&state) {}

  void advance();
  [[nodiscard]] bool busy() const { return warp_.busy() || launch_.busy() || contenders_.busy(); }

 private:
  using Sweeps = std::vector<std::shared_ptr<const Sweep>>;

  /// The one in the window, then the built-in ones.
  Sweeps sweeps();
  void find_residency();
  void find_recorded_times();
  void find_schedule();
  void trace();
  void compare();

  ViewerState* state_;
  Sweeps builtin_;
  // What each finding was made for.
  std::tuple<u64, std::size_t, std::optional<std::size_t>, int> residency_for_;
  std::tuple<u64, std::size_t, std::shared_ptr<const Sweep>> times_for_;
  std::shared_ptr<const Replay> schedule_for_;
  Latest<std::tuple<Pass, WarpId, int>> warp_;
  Latest<Pass> launch_;
  Latest<std::tuple<u64, Settings, std::shared_ptr<const Sweep>>> contenders_;
};

}  // namespace gridlens
