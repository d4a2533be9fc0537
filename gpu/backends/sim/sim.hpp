// The teaching kernels' own source, run on the CPU: to check it, and to see its addresses.
// host.hpp does the same for a user's kernel, and program/program.hpp for a whole program.
#pragma once

#include <functional>

#include "gpu/analysis/trace.hpp"
#include "gpu/analysis/warps.hpp"
#include "gpu/core/backend.hpp"

namespace gridlens {

/// It runs the naive kernels in the place of the tuned ones, and the CPU's where there are none.
std::unique_ptr<Backend> make_sim_backend();

// Each of these takes a pass that has a teaching kernel.

void simulate_pass(const Pass& pass, const PassMemory& memory, const std::stop_token& stop);

/// Hands `visit` each access of a warp, in program order.
void trace_warp(const Pass& pass, const WarpId& warp,
                const std::function<void(const Access&)>& visit);

/// The accesses of a whole launch: of every warp, or where that takes too long of a seeded sample.
Traffic trace_launch(const Pass& pass);

/// What the kernel is called with; nothing for a pointer.
std::vector<std::optional<double>> teaching_arguments(const Pass& pass);

}  // namespace gridlens
