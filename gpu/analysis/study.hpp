#pragma once

#include "gpu/analysis/stages.hpp"
#include "gpu/analysis/trace.hpp"
#include "gpu/core/user_kernel/faults.hpp"

namespace gridlens {

/// What the simulator has seen in some blocks of a user's kernel.
struct KernelStudy {
  Traffic traffic;
  std::vector<Access> accesses;  ///< Of one warp, if that was asked for.
  std::vector<Diagnostic> warnings;
  std::string problem;  ///< Why there is no traffic.
  BlockStages block{};  ///< Of the warp that was asked for.
};

}  // namespace gridlens
