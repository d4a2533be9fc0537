// Timing a teaching kernel over block shapes.
#pragma once

#include <functional>

#include <stop_token>
#include "gpu/core/backend.hpp"
#include "gpu/core/support/statistics.hpp"

namespace gridlens {

/// What was measured, and on what.
struct Origin {
  std::string backend;
  std::string device;
  Settings settings;
  ImageInfo image;
  std::string pass;
  std::string picture{};  ///< Its name, if the pass's time depends on what it shows.

  /// Whether these would launch the same kernels on the same number of pixels, given one block.
  [[nodiscard]] bool describes(const Settings& other, Size size) const;
  /// Whether its times are those of a pass of such settings, on the picture of that name.
  [[nodiscard]] bool times(const Pass& studied, std::string_view picture_name) const;
};

/// Names the main pass where `pass` is empty. Throws a UsageError unless it has a teaching kernel.
Origin origin_of(const Backend& backend, const Settings& settings, const Plan& plan,
                 std::string_view pass);

struct SweepCell {
  Size block;
  Summary time;
  std::string problem;  ///< Why the kernel cannot take this block; there is then no time.
};

struct Sweep {
  Origin origin;
  std::vector<SweepCell> cells;

  /// Null if no cell has a time.
  [[nodiscard]] const SweepCell* fastest() const;
  [[nodiscard]] const SweepCell* find(Size block) const;
};

/// Every legal block whose sides are powers of two, the large ones first: they are over soonest.
std::vector<Size> sweep_blocks();

/// The median of some runs after a first, as the window times them: of the passes that are timed
/// with the studied one, or with none of all. It takes a DeviceLease. Nothing if it is cancelled.
std::optional<Summary> time_plan(Backend& backend, const Plan& plan,
                                 std::optional<std::size_t> studied, const std::stop_token& stop);

/// Times a pass with each block, or with its own if it has one, and calls `progress` after each. A
/// cancelled sweep has the cells that were done. Throws an Error if the back end has no teaching
/// kernels.
Sweep run_sweep(Backend& backend, const Settings& settings, std::string_view pass,
                const std::stop_token& stop, const std::function<void(const Sweep&)>& progress,
                std::string_view picture_name = {});

}  // namespace gridlens
