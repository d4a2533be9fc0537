// The teaching kernels' own source, run on the CPU: to check it, and to see its addresses.
// host.hpp does the same for a user's kernel, and program/program.hpp for a whole program.
#pragma once

#include <functional>

#include "gpu/analysis/stages.hpp"
#include "gpu/analysis/trace.hpp"
#include "gpu/core/backend.hpp"
#include "gpu/filters/common/host_copy.hpp"

namespace gridlens {

/// It runs the naive kernels in the place of the tuned ones, and the CPU's where there are none.
std::unique_ptr<Backend> make_sim_backend();

// Each of these takes a pass that has a teaching kernel.

void simulate_pass(const Pass& pass, const PassMemory& memory, const std::stop_token& stop);

/// A pass, and what it is given.
struct TracedPass {
  Pass pass;
  std::shared_ptr<const Image> input{};  ///< Null for a blank picture.
  std::vector<Pass> earlier{};           ///< Those that are first run on the input, for their sums.
  std::stop_token stop{};
};

/// Hands `visit` each access of a warp, in program order.
void trace_warp(const TracedPass& traced, const WarpId& warp,
                const std::function<void(const Access&)>& visit);

/// The accesses of a whole launch: of every warp, or where that takes too long of a seeded sample.
Traffic trace_launch(const TracedPass& traced);

BlockStages trace_block(const TracedPass& traced, Index block);

/// What the host does to launch a kernel.
struct TeachingCall {
  std::vector<std::optional<double>> arguments;  ///< Nothing for a pointer.
  HostCopy copy;
  std::size_t copied_argument = 0;  ///< Where the copy goes, unless that is constant memory.
};

TeachingCall teaching_call_of(const Pass& pass);

}  // namespace gridlens
