// Runs and traces the teaching kernels.
#include <tbb/task_arena.h>

#include <cstring>
#include <mutex>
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
    const auto function = traced_function != nullptr
                              ? reinterpret_cast<decltype(Function)>(traced_function)
                              : Function;
    *thread = [=] { function(arguments...); };
  }

  PassMemory memory;
  void* traced_function;  ///< The same kernel in the traced module, if that is to run.
  std::function<void()>* thread;
};

struct ArgumentList {
  template <auto Function, class... Arguments>
  void run(Arguments... arguments) const {
    const auto add = [&]<class T>([[maybe_unused]] T value) {
      values->emplace_back();
      pointers->emplace_back();
      if constexpr (std::is_pointer_v<T>) {
        pointers->back() = value;
      } else {
        values->back() = value;
      }
    };
    (add(arguments), ...);
  }

  PassMemory memory;
  std::vector<std::optional<double>>* values;
  std::vector<const void*>* pointers;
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

void carry_out(const HostCopy& copy) {
  if (copy.bytes() > 0) std::memcpy(copy.to, copy.words.data(), copy.bytes());
}

/// A pass's kernel in the traced module, with memory of its own.
class TracedKernel {
 public:
  explicit TracedKernel(const TracedPass& traced)
      : pass_(&traced.pass), simulation_(simulation_of(traced.pass, thread_)) {
    // Threads may outlive main.
    static const Module& module =
        *new Module(embedded("traced-kernels"), embedded("traced-listing"));
    for (const auto& [name, extent] : module.globals()) {
      memory_.adopt(extent, {name, static_cast<i64>(extent.bytes)}, Array::Kind::kConstant);
    }
    const PassMemory memory = allot(traced);
    for (const Pass& earlier : traced.earlier) simulate_pass(earlier, memory, traced.stop);
    const HostCopy copy =
        dispatch(*pass_, BoundKernel{memory, module.address_of(pass_->source.function), &thread_});
    if (!copy.constant) carry_out(copy);  // No address depends on a weight.
    simulation_.module = &module;
    simulation_.memory = &memory_;
    simulation_.file = pass_->source.file;
    simulation_.cancelled = [stop = traced.stop] { return stop.stop_requested(); };
  }

  Traffic trace_warp(i64 block, int warp, const std::function<void(const Access&)>& visit) {
    simulation_.visited_warp = warp;
    simulation_.visit = visit;
    // Otherwise the block's other warps have no bearing on this one's addresses.
    simulation_.only_visited_warp = !pass_->data_dependent;
    simulation_.traces = true;
    return run_block(block);
  }

  Traffic trace_sample() {
    simulation_.blocks = Simulation::Blocks::kSample;
    simulation_.traces = true;
    return run();
  }

  BlockStages record_block(i64 block) {
    StageRecorder recorder(pass_->launch.block_threads(), pass_->launch.block.width);
    simulation_.recorder = &recorder;
    run_block(block);
    return recorder.finish(embedded(pass_->source.file), pass_->source.function);
  }

 private:
  PassMemory allot(const TracedPass& traced) {
    const auto blank = [&](const char* name, std::size_t bytes) -> Array& {
      return memory_.allocate({name, static_cast<i64>(bytes)});
    };
    const std::size_t bytes = padded_bytes(pass_->in);
    Array& in = traced.input ? memory_.adopt(Extent::of(traced.input->view().data, bytes),
                                             {"in", static_cast<i64>(bytes)}, Array::Kind::kGlobal)
                             : blank("in", bytes);
    in.read_only = true;
    constexpr std::size_t kForTables = 4096;
    const std::size_t sums =
        std::max({pass_->sums_bytes, padded_bytes(pass_->in, sizeof(RowSum)), kForTables});
    return {in.data(), blank("out", padded_bytes(pass_->out)).data(), blank("scratch", sums).data(),
            blank("statistics", sizeof(Statistics)).data()};
  }

  Traffic run_block(i64 block) {
    simulation_.blocks = Simulation::Blocks::kOne;
    simulation_.only_block = block;
    return run();
  }

  [[nodiscard]] Traffic run() const {
    const Outcome outcome = simulate(simulation_);
    if (outcome.fault) throw std::logic_error(outcome.fault->text);
    return outcome.traffic;
  }

  const Pass* pass_;
  std::function<void()> thread_;
  Memory memory_;
  Simulation simulation_;
};

/// Of every warp, or of a seeded sample, which may be less than a block.
Traffic trace_warps(const TracedPass& traced) {
  constexpr i64 kRequestsToTrace = 100'000;
  constexpr i64 kFewestWarps = 4;
  const Launch& launch = traced.pass.launch;
  const i64 warps = launch.grid.area() * launch.warps();
  const i64 affordable =
      std::max(kRequestsToTrace / (traced.pass.reads_per_thread() + 3), kFewestWarps);

  TracedKernel kernel(traced);
  Traffic traffic;
  std::mt19937_64 random(1);
  for (i64 i = 0; i < std::min(warps, affordable) && !traced.stop.stop_requested(); ++i) {
    // A sample takes the warps of a block by turns, since they may differ in their work.
    const i64 block = warps <= affordable
                          ? i / launch.warps()
                          : std::uniform_int_distribution<i64>(0, launch.grid.area() - 1)(random);
    traffic.add(
        kernel.trace_warp(block, static_cast<int>(i % launch.warps()), [](const Access&) {}));
  }
  if (warps > affordable) {
    traffic.scale(static_cast<double>(warps) / static_cast<double>(affordable));
  }
  return traffic;
}

i64 number_of(Index block, const Launch& launch) {
  return (i64{block.y} * launch.grid.width) + block.x;
}

}  // namespace
}  // namespace sim

void simulate_pass(const Pass& pass, const PassMemory& memory, const std::stop_token& stop) {
  static std::mutex constant_memory;
  std::function<void()> thread;
  const HostCopy copy = dispatch(pass, sim::BoundKernel{memory, nullptr, &thread});
  std::unique_lock lock(constant_memory, std::defer_lock);
  if (copy.constant) lock.lock();
  sim::carry_out(copy);
  sim::Simulation simulation = sim::simulation_of(pass, thread);
  simulation.cancelled = [&] { return stop.stop_requested(); };
  // While it waits, this thread must take up no work that wants the lock.
  tbb::this_task_arena::isolate([&] { simulate(simulation); });
}

TeachingCall teaching_call_of(const Pass& pass) {
  TeachingCall call;
  std::vector<const void*> pointers;
  std::array<u32, 1024> sums{};
  Statistics statistics{};
  call.copy = dispatch(
      pass, sim::ArgumentList{
                {.sums = sums.data(), .statistics = &statistics}, &call.arguments, &pointers});
  call.copied_argument =
      static_cast<std::size_t>(std::ranges::find(pointers, call.copy.to) - pointers.begin());
  call.copy.to = nullptr;
  return call;
}

void trace_warp(const TracedPass& traced, const WarpId& warp,
                const std::function<void(const Access&)>& visit) {
  sim::TracedKernel(traced).trace_warp(sim::number_of(warp.block, traced.pass.launch), warp.warp,
                                       visit);
}

Traffic trace_launch(const TracedPass& traced) {
  const Pass& pass = traced.pass;
  // The warps of a histogram's block or a tree's differ too much for a sample of single ones.
  const bool by_blocks = pass.data_dependent || pass.featured;
  Traffic traffic = by_blocks ? sim::TracedKernel(traced).trace_sample() : sim::trace_warps(traced);
  traffic.array_bytes =
      (pass.in.area() + (pass.prepares ? 0 : pass.out.area())) * i64{sizeof(Rgba)};
  return traffic;
}

BlockStages trace_block(const TracedPass& traced, Index block) {
  return sim::TracedKernel(traced).record_block(sim::number_of(block, traced.pass.launch));
}

}  // namespace gridlens
