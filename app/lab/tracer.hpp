#pragma once

#include "app/lab/user_kernel.hpp"

namespace gridlens {

/// Finds the accesses of a pass, whether its kernel is a teaching one or the user's. Where the
/// simulator cannot trace the user's, it throws an Error that says why.
struct Tracer {
  /// In program order.
  void each_access(const WarpId& warp, const std::function<void(const Access&)>& visit,
                   const std::stop_token& stop = {}) const;
  /// See WarpTrace::add.
  [[nodiscard]] WarpTrace summarise(const WarpId& warp, i64 execution,
                                    const std::stop_token& stop = {}) const;
  [[nodiscard]] Traffic launch(const std::stop_token& stop = {}) const;
  /// Of all the passes of another plan; nothing if one of them cannot be traced.
  [[nodiscard]] std::optional<Traffic> traffic_of(const Plan& plan) const;

  Pass pass;
  // For the user's.
  std::shared_ptr<const UserKernel> kernel{};
  std::shared_ptr<const Image> picture{};
};

}  // namespace gridlens
