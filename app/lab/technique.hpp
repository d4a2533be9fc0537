// Whether a kernel that is right also works as its exercise asks, by the simulator's trace.
#pragma once

#include "app/lab/user_kernel.hpp"

namespace gridlens {

/// Nothing if it does, or if it cannot be traced.
std::optional<TrialResult> judge_technique(const UserKernel& kernel, const Exercise& exercise,
                                           const Settings& settings, const std::stop_token& stop);

}  // namespace gridlens
