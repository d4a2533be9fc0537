#pragma once

#include <atomic>
#include <mutex>
#include <tuple>

#include "app/background.hpp"
#include "app/lab/own_kernel.hpp"
#include "ui/state.hpp"

namespace gridlens {

/// Sweeps, recordings and comparisons for the window. Each runs on a back end of its own, while the
/// session leaves the device alone.
class Measurements {
 public:
  explicit Measurements(ui::State& state) : state_(&state) {}
  Measurements(const Measurements&) = delete;
  Measurements& operator=(const Measurements&) = delete;
  ~Measurements() { cancel_ = true; }

  /// A new measurement waits while the session is busy. Throws what a measurement threw.
  void advance(const std::shared_ptr<const Image>& picture,
               const std::shared_ptr<const OwnKernel>& kernel, bool session_busy);

 private:
  using Work = std::function<Background::Finish(Backend&)>;

  [[nodiscard]] ui::Measuring doing() const;
  void take_requests();
  void show_progress();
  [[nodiscard]] Work sweep();
  [[nodiscard]] Work record();
  [[nodiscard]] Work contest();

  ui::State* state_;
  ui::Measuring wanted_ = ui::Measuring::kNothing;
  ui::Measuring running_ = ui::Measuring::kNothing;
  std::shared_ptr<const Image> picture_;
  std::optional<std::tuple<u64, Settings>> contest_for_;
  std::shared_ptr<const Sweep> shown_sweep_;  ///< If the window has another, it was opened since.

  std::atomic<bool> cancel_ = false;
  std::mutex mutex_;
  std::optional<Sweep> progress_;
  Background background_;  ///< Last, so that the work ends before what it uses.
};

}  // namespace gridlens
