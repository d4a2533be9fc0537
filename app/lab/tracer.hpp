#pragma once

#include "app/lab/user_kernel.hpp"

namespace gridlens {

/// Finds what a pass does, whether its kernel is a teaching one or the user's. Where the simulator
/// cannot trace the user's, it throws an Error that says why.
struct Tracer {
  [[nodiscard]] const Pass& pass() const { return plan.passes()[index]; }

  /// In program order.
  void each_access(const WarpId& warp, const std::function<void(const Access&)>& visit,
                   const std::stop_token& stop = {}) const;
  /// See WarpTrace::add.
  [[nodiscard]] WarpTrace summarise(const WarpId& warp, i64 execution,
                                    const std::stop_token& stop = {}) const;
  [[nodiscard]] Traffic launch(const std::stop_token& stop = {}) const;
  [[nodiscard]] BlockStages stages(Index block, const std::stop_token& stop = {}) const;
  /// Of all the plan's passes; nothing if one of them cannot be traced.
  [[nodiscard]] std::optional<Traffic> whole_plan(const std::stop_token& stop = {}) const;

  Plan plan;
  std::size_t index = 0;
  Steps steps{};  ///< Those of the plan.
  /// The plan's source. Without one, a teaching kernel gets a blank picture.
  std::shared_ptr<const Image> picture{};
  std::shared_ptr<const UserKernel> kernel{};
};

}  // namespace gridlens
