#pragma once

#include <mutex>
#include <tuple>

#include "app/lab/user_kernel.hpp"
#include "app/viewer/background.hpp"
#include "app/viewer/viewer_state.hpp"

namespace gridlens {

/// Sweeps, recordings and comparisons for the window. Each runs on a back end of its own, while the
/// session leaves the device alone.
class Measurements {
 public:
  explicit Measurements(ViewerState& state) : state_(&state) {}

  /// A new measurement waits while the session is busy. Throws what a measurement threw.
  void advance(const std::shared_ptr<const Image>& picture,
               const std::shared_ptr<const UserKernel>& kernel, bool session_busy);

 private:
  using Work = std::function<Background::Finish(Backend&, const std::stop_token&)>;

  [[nodiscard]] ui::Measuring doing() const;
  void serve_commands();
  void show_progress();
  [[nodiscard]] Work sweep();
  [[nodiscard]] Work record();
  [[nodiscard]] Work contest(const std::shared_ptr<const Image>& picture,
                             const std::shared_ptr<const UserKernel>& kernel);

  ViewerState* state_;
  ui::Measuring wanted_ = ui::Measuring::kNothing;
  ui::Measuring running_ = ui::Measuring::kNothing;
  std::shared_ptr<const Image> picture_;
  std::optional<std::tuple<u64, Settings>> contest_for_;
  std::shared_ptr<const Sweep> shown_sweep_;  ///< If the window has another, it was opened since.

  std::mutex mutex_;
  std::optional<Sweep> progress_;
  Background background_;
};

}  // namespace gridlens
