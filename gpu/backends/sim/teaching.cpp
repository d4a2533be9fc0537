// Runs and traces the teaching kernels.
#include <random>

#include "assets/embedded.hpp"
#include "gpu/backends/sim/compiler/module.hpp"
#include "gpu/backends/sim/engine/launch.hpp"
#include "gpu/backends/sim/sim.hpp"
#include "gpu/backends/sim/teaching_kernels.hpp"

namespace gridlens {
namespace sim {
namespace {

#include "gpu/filters/common/teaching_dispatch.cuh"

/// A pass's kernel with its arguments.
struct BoundKernel {
  template <auto Function, class... Arguments>
  void run(Arguments... arguments) const {
    const auto function = twin != nullptr ? reinterpret_cast<decltype(Function)>(twin) : Function;
    *thread = [=] { function(arguments...); };
  }

  PassMemory memory;
  void* twin;  ///< The same kernel in the traced module, if that is to run.
  std::function<void()>* thread;
};

struct ArgumentList {
  template <auto Function, class... Arguments>
  void run(Arguments... arguments) const {
    const auto add = [&]<class T>([[maybe_unused]] T value) {
      values->emplace_back();
      if constexpr (!std::is_pointer_v<T>) values->back() = value;
    };
    (add(arguments), ...);
  }

  PassMemory memory;
  std::vector<std::optional<double>>* values;
};

Simulation simulation_of(const Pass& pass, const std::function<void()>& thread) {
  const auto shape = [](Size size) {
    return Dim3{static_cast<u32>(size.width), static_cast<u32>(size.height)};
  };
  return {
      .grid = shape(pass.launch.grid),
      .block = shape(pass.launch.block),
      .shared_bytes = pass.tile_bytes,
      .run_thread = [](const void* work) { (*static_cast<const std::function<void()>*>(work))(); },
      .closure = Extent::of(&thread, 0),
      .watches = false};
}

/// Runs single warps of a pass on blank pictures, since no address depends on a pixel's value.
class WarpTracer {
 public:
  explicit WarpTracer(const Pass& pass) : simulation_(simulation_of(pass, thread_)) {
    static const Module& traced =
        *new Module(embedded("traced-kernels"));  // Threads may outlive main.
    const auto blank = [&](std::size_t bytes) {
      return memory_.allocate({"", static_cast<i64>(bytes)}).data();
    };
    dispatch(pass, BoundKernel{{blank(padded_bytes(pass.in)), blank(padded_bytes(pass.out)),
                                blank(padded_bytes(pass.in, sizeof(RowSum)))},
                               traced.address_of(pass.source.function),
                               &thread_});
    simulation_.module = &traced;
    simulation_.memory = &memory_;
    simulation_.file = pass.source.file;
    simulation_.blocks = Simulation::Blocks::kOne;
    simulation_.traces = simulation_.only_visited_warp = true;
  }

  void trace(i64 block, int warp, const std::function<void(const Access&)>& visit) {
    simulation_.only_block = block;
    simulation_.visited_warp = warp;
    simulation_.visit = visit;
    if (const auto fault = simulate(simulation_).fault) throw std::logic_error(fault->text);
  }

 private:
  std::function<void()> thread_;
  Memory memory_;
  Simulation simulation_;
};

}  // namespace
}  // namespace sim

void simulate_pass(const Pass& pass, const PassMemory& memory, const std::stop_token& stop) {
  std::function<void()> thread;
  dispatch(pass, sim::BoundKernel{memory, nullptr, &thread});
  sim::Simulation simulation = sim::simulation_of(pass, thread);
  simulation.cancelled = [&] { return stop.stop_requested(); };
  simulate(simulation);
}

std::vector<std::optional<double>> teaching_arguments(const Pass& pass) {
  std::vector<std::optional<double>> values;
  dispatch(pass, sim::ArgumentList{{}, &values});
  return values;
}

void trace_warp(const Pass& pass, const WarpId& warp,
                const std::function<void(const Access&)>& visit) {
  sim::WarpTracer(pass).trace((i64{warp.block.y} * pass.launch.grid.width) + warp.block.x,
                              warp.warp, visit);
}

Traffic trace_launch(const Pass& pass) {
  constexpr i64 kRequestsToTrace = 100'000;
  constexpr i64 kFewestWarps = 4;
  const Launch& launch = pass.launch;
  const i64 warps = launch.grid.area() * launch.warps();
  const i64 affordable = std::max(kRequestsToTrace / (pass.reads_per_thread() + 3), kFewestWarps);

  sim::WarpTracer tracer(pass);
  Traffic traffic;
  std::mt19937_64 random(1);
  for (i64 i = 0; i < std::min(warps, affordable); ++i) {
    // A sample takes the warps of a block by turns, since they may differ in their work.
    const i64 block = warps <= affordable
                          ? i / launch.warps()
                          : std::uniform_int_distribution<i64>(0, launch.grid.area() - 1)(random);
    tracer.trace(block, static_cast<int>(i % launch.warps()),
                 [&](const Access& access) { traffic.add(access); });
  }
  if (warps > affordable) {
    traffic.scale(static_cast<double>(warps) / static_cast<double>(affordable));
  }
  return traffic;
}

}  // namespace gridlens
