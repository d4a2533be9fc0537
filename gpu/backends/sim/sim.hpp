// The teaching kernels' own source, run on the CPU: to check it, and to see its addresses.
#pragma once

#include <functional>

#include "gpu/analysis/trace.hpp"
#include "gpu/analysis/warps.hpp"
#include "gpu/core/backend.hpp"
#include "gpu/core/user_kernel/host.hpp"

namespace gridlens {

/// It runs the naive kernels in the place of the tuned ones, and the CPU's where there are none.
std::unique_ptr<Backend> make_sim_backend();

/// It builds a user's kernel with the host's C++ compiler, and checks its every access.
std::unique_ptr<KernelHost> make_sim_host();

/// Hands `visit` each access of a warp, in program order. It needs no picture, since no address
/// depends on a pixel's value.
void trace_warp(const Pass& pass, const WarpId& warp,
                const std::function<void(const Access&)>& visit);

/// The example of each site is the execution of that number, from 0, or else its last.
WarpTrace summarise_warp(const Pass& pass, const WarpId& warp, i64 execution);

/// The accesses of a whole launch: of every warp, or where that takes too long of a seeded sample.
Traffic trace_launch(const Pass& pass);

}  // namespace gridlens
