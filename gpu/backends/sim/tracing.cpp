#include <algorithm>
#include <cmath>
#include <list>
#include <map>
#include <random>

#include "gpu/backends/sim/sim.hpp"
#include "gpu/backends/sim/threads.hpp"

namespace gridlens {
namespace {

/// A thread that is held before its next access.
class Lane {
 public:
  Lane(const sim::ThreadFunction& kernel, const Thread& thread)
      : number_(static_cast<std::size_t>(thread.lane())),
        fiber_([&kernel, thread] { kernel(thread); }) {}

  [[nodiscard]] const Site& site() const { return next_.site; }

  /// Returns whether there is another access.
  bool advance() {
    sim::traced = &next_;
    const bool more = fiber_.resume();
    sim::traced = nullptr;
    return more;
  }

  /// Takes part if the access is its next. Returns whether it has more.
  bool join(Access& access) {
    if (next_.site != access.site) return true;
    access.addresses.at(number_) = next_.address;
    return advance();
  }

 private:
  std::size_t number_;
  sim::Touch next_;
  sim::Fiber fiber_;
};

void scale(Traffic& traffic, double factor) {
  for (SiteTraffic& site : traffic.sites) {
    for (i64* const count : {&site.requests, &site.cost, &site.lanes}) {
      *count = std::llround(static_cast<double>(*count) * factor);
    }
  }
  traffic.sampled = true;
}

}  // namespace

void trace_warp(const Pass& pass, const WarpId& warp,
                const std::function<void(const Access&)>& visit) {
  const sim::ThreadFunction kernel = sim::bind_kernel(pass, {});
  std::list<Lane> lanes;
  for (int lane = 0; lane < lanes_of(pass.launch, warp.warp); ++lane) {
    const Thread thread = thread_in(pass.launch, warp.block, (warp.warp * kWarpSize) + lane);
    if (!lanes.emplace_back(kernel, thread).advance()) lanes.pop_back();
  }
  // As on a GPU, threads that are further down the source wait for the others.
  while (!lanes.empty()) {
    Access access{std::ranges::min_element(lanes, {}, &Lane::site)->site()};
    access.addresses.fill(Access::kAbsent);
    lanes.remove_if([&](Lane& lane) { return !lane.join(access); });
    if (access.lanes() > 0) visit(access);
  }
}

WarpTrace summarise_warp(const Pass& pass, const WarpId& warp, i64 execution) {
  WarpTrace trace;
  std::map<Site, Access> examples;
  trace_warp(pass, warp, [&](const Access& access) {
    if (trace.traffic.add(access).requests <= execution + 1) examples[access.site] = access;
  });
  for (const auto& [site, access] : examples) trace.examples.push_back(access);
  return trace;
}

Traffic trace_launch(const Pass& pass) {
  constexpr i64 kRequestsToTrace = 100'000;
  constexpr i64 kFewestWarps = 4;
  const Launch& launch = pass.launch;
  const i64 warps = launch.grid.area() * launch.warps();
  const i64 affordable = std::max(kRequestsToTrace / (pass.reads_per_thread() + 3), kFewestWarps);

  Traffic traffic;
  std::mt19937_64 random(1);
  for (i64 i = 0; i < std::min(warps, affordable); ++i) {
    // A sample takes the warps of a block by turns, since they may differ in their work.
    const auto block =
        static_cast<int>(warps <= affordable ? i / launch.warps()
                                             : std::uniform_int_distribution<i64>(
                                                   0, launch.grid.area() - 1)(random));
    trace_warp(pass,
               {{block % launch.grid.width, block / launch.grid.width},
                static_cast<int>(i % launch.warps())},
               [&](const Access& access) { traffic.add(access); });
  }
  if (warps > affordable) {
    scale(traffic, static_cast<double>(warps) / static_cast<double>(affordable));
  }
  return traffic;
}

}  // namespace gridlens
