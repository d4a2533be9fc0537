#include "gpu/backends/sim/host.hpp"

#include <fmt/core.h>
#include <tbb/task_arena.h>
#include <unistd.h>

#include <cstdio>

#include "gpu/backends/sim/compiler/compiler.hpp"
#include "gpu/backends/sim/engine/prepared_call.hpp"
#include "gpu/core/support/stopwatch.hpp"
#include "gpu/core/user_kernel/source.hpp"

namespace gridlens {

struct SimHost::Loaded {
  Loaded(sim::Compiled built, DeviceCode source)
      : compiled(std::move(built)),
        module(compiled.library, compiled.listing),
        code(std::move(source)) {}

  sim::Compiled compiled;
  sim::Module module;
  DeviceCode code;
};

/// One launch, with its two arrays.
class SimHost::Run {
 public:
  /// The kernel's pointers lie `margin` bytes into their arrays.
  Run(const Loaded& loaded, const KernelLaunch& launch, i64 margin = 0)
      : line_(loaded.code.line),
        accumulates_(launch.accumulates),
        writes_input_(launch.writes_input),
        out(&memory_.allocate(launch.out)),
        in(launch.in_place() ? out : &memory_.allocate(launch.in)) {
    if (launch.block.count() > kMaxBlockThreads) {
      throw KernelFault(Fault::kLaunch, fmt::format("a block of {} has more than {} threads",
                                                    launch.block.text(), kMaxBlockThreads));
    }
    if (std::cmp_greater(
            loaded.module.shared_bytes() + static_cast<std::size_t>(launch.shared_bytes),
            kH100.shared_per_block)) {
      throw KernelFault(Fault::kLaunch, fmt::format("a block has at most {} bytes of shared memory",
                                                    kH100.shared_per_block));
    }
    loaded.compiled.add_variables(loaded.module, memory_);
    out->shadow = std::make_unique<sim::Shadow>(out->extent.bytes);
    std::vector<u64> values = launch.values;
    values.at(launch.in_index) = in->extent.first + static_cast<u64>(margin);
    values.at(launch.out_index) = out->extent.first + static_cast<u64>(margin);
    std::vector<void*> addresses(values.size());
    std::ranges::transform(values, addresses.begin(), [](u64& value) { return &value; });
    loaded.module.function<void(void**)>(sim::kPrepareSymbol)(addresses.data());
    call_ = sim::PreparedCall::take();
    if (call_.run_thread == nullptr) {
      throw KernelFault(Fault::kCompile, "the kernel's definition was not found");
    }
    for (const auto& [name, type, bits] : call_.arguments) {
      if (sim::Array* const array = type.pointer ? memory_.near(bits) : nullptr) {
        array->describe(name, type);
      }
    }
    simulation = call_.simulation(launch.grid, launch.block, launch.shared_bytes);
    simulation.file = kOwnFile;
    simulation.module = &loaded.module;
    simulation.memory = &memory_;
    simulation.domain = launch.domain;
  }

  void load(std::span<const u8> picture) const {
    sim::fill_with_unset(out->bytes());
    const std::size_t bytes = std::min(picture.size(), in->extent.bytes);
    std::ranges::copy(picture.first(bytes), in->data());
    in->read_only = in != out && !writes_input_;
    if (writes_input_) {
      in->shadow = std::make_unique<sim::Shadow>(in->extent.bytes);
      std::ranges::fill(in->shadow->written(), 1);
    }
    if (in == out) std::ranges::fill(out->shadow->written().first(bytes), 1);
    if (!accumulates_) return;
    std::ranges::fill(out->bytes(), 0);
    std::ranges::fill(out->shadow->written(), 1);
  }

  /// Throws the launch's fault, if it has one.
  [[nodiscard]] std::vector<Diagnostic> warnings_of(const sim::Outcome& outcome) const {
    const Diagnostic* const fault =
        outcome.fault ? &*outcome.fault : find_fault(outcome.findings, Fault::kBarrier);
    if (fault != nullptr) {
      throw KernelFault(fault->fault.value_or(Fault::kCrash), fault->text, fault->line);
    }
    std::vector<Diagnostic> warnings = outcome.findings;
    for (Diagnostic& warning : warnings) warning.error = false;
    // A read that comes too early is a part of the race.
    if (find_fault(warnings, Fault::kRace) != nullptr) {
      std::erase_if(warnings,
                    [](const Diagnostic& warning) { return warning.fault != Fault::kRace; });
    }
    const auto written = std::ranges::count(out->shadow->written(), 1);
    if (outcome.writing_threads == 1 && out->label.pixels.area() > kMaxBlockThreads &&
        2 * written > out->label.bytes) {
      warnings.push_back(
          {line_, false,
           "one thread does it all, while the others are idle: give each its own pixel"});
    }
    return warnings;
  }

 private:
  int line_;
  bool accumulates_, writes_input_;
  sim::Memory memory_;
  sim::PreparedCall call_;

 public:
  sim::Array* out;
  sim::Array* in;
  sim::Simulation simulation;
};

SimHost::SimHost() {
  sim::catch_crashes([](int /*signal*/, std::uintptr_t /*address*/) { _exit(1); });
}

SimHost::~SimHost() = default;

Device SimHost::device() const {
  return {"sim", fmt::format("{} CPU threads", tbb::this_task_arena::max_concurrency()),
          std::nullopt, 0};
}

KernelBuild SimHost::build(const DeviceCode& code) {
  loaded_.reset();
  sim::Compiled compiled = sim::compile_kernel(code);
  KernelBuild build{compiled.diagnostics};
  if (!build.ok()) return build;
  try {
    loaded_ = std::make_unique<Loaded>(std::move(compiled), code);
  } catch (const Error& error) {
    build.diagnostics.push_back({0, true, error.what()});
    return build;
  }
  const sim::Module& module = loaded_->module;
  build.signature = *static_cast<const GridlensSignature*>(module.address_of(kSignatureSymbol));
  build.shared_bytes = static_cast<int>(std::min<std::size_t>(module.shared_bytes(), 1 << 30));
  if (build.shared_bytes > kMostSharedBytes) {
    build.diagnostics.push_back(too_much_shared_memory(module.shared_bytes()));
  }
  return build;
}

UserRun SimHost::run(const KernelLaunch& launch, const KernelMemory& memory, bool examine) {
  Run run(*loaded_, launch);
  run.load(memory.in);
  Pulse& pulse = *memory.pulse;
  run.simulation.cancelled = [&] { return pulse.cancel.load(); };
  run.simulation.blocks_done = &pulse.blocks_done;
  const Stopwatch watch;
  pulse.blocks_done = 0;
  pulse.launched = Pulse::now();
  const sim::Outcome outcome = simulate(run.simulation);
  pulse.launched = 0;
  const float ms = watch.milliseconds();
  if (examine) std::fputs(outcome.printed.c_str(), stdout);

  const std::span<const u8> written = run.out->shadow->written();
  std::ranges::copy(written, memory.written.begin());
  std::ranges::transform(run.out->bytes(), written, memory.out.begin(), std::multiplies<>());
  return {ms, run.warnings_of(outcome)};
}

KernelStudy SimHost::study(const KernelLaunch& launch, const KernelMemory& memory,
                           std::optional<WarpId> warp) {
  constexpr std::size_t kMostAccesses = 300'000;
  constexpr float kPatienceMs = 4000;
  KernelStudy study;
  Run run(*loaded_, launch);
  run.load(memory.in);
  const Stopwatch watch;
  sim::Simulation& simulation = run.simulation;
  simulation.cancelled = [&] { return memory.pulse->cancel || watch.milliseconds() > kPatienceMs; };
  simulation.traces = true;
  simulation.blocks = warp ? sim::Simulation::Blocks::kOne : sim::Simulation::Blocks::kSample;
  StageRecorder recorder(static_cast<int>(launch.block.count()), static_cast<int>(launch.block.x));
  if (warp) {
    simulation.recorder = &recorder;
    simulation.only_block = (i64{warp->block.y} * launch.grid.x) + warp->block.x;
    simulation.visited_warp = warp->warp;
    simulation.visit = [&](const Access& access) {
      if (study.accesses.size() < kMostAccesses) study.accesses.push_back(access);
    };
  }
  const sim::Outcome outcome = simulate(simulation);
  if (simulation.cancelled()) return {{}, {}, {}, "its blocks take the simulator too long"};
  study.warnings = run.warnings_of(outcome);
  study.traffic = outcome.traffic;
  study.traffic.array_bytes = launch.in.bytes + launch.out.bytes;
  if (warp) study.block = recorder.finish(loaded_->code.text, loaded_->code.entry);
  return study;
}

std::array<Footprint, 2> SimHost::probe(const KernelLaunch& launch) {
  // Room for five floats to a pixel, and for a window that starts before the picture.
  const i64 room = std::max(
      {launch.in.pixels.area() * 5 * i64{sizeof(float)}, launch.in.bytes, launch.out.bytes});
  const i64 margin = room / 8 / 48 * 48;
  KernelLaunch roomy = launch;
  roomy.in.bytes = roomy.out.bytes = margin + (2 * room);
  Run run(*loaded_, roomy, margin);
  if (run.in != run.out) run.in->shadow = std::make_unique<sim::Shadow>(run.in->extent.bytes);
  run.simulation.seconds_per_block = 1;
  const Stopwatch watch;
  run.simulation.cancelled = [&] { return watch.milliseconds() > 4000; };
  const sim::Outcome outcome = simulate(run.simulation);
  const auto footprint = [&](const sim::Array& array) {
    Footprint found = outcome.footprint(run.simulation, array, array.label.bytes);
    found.touchers.erase(found.touchers.begin(),
                         found.touchers.begin() + (margin / array.label.element_bytes));
    return found;
  };
  return {footprint(*run.in), footprint(*run.out)};
}

}  // namespace gridlens
