#include "gpu/backends/sim/engine/launch.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <csignal>
#include <cstring>

#include "gpu/backends/sim/compiler/module.hpp"
#include "gpu/backends/sim/engine/core.hpp"

namespace gridlens::sim {
namespace {

/// Each has two mappings for every thread of a block, and Linux allows a process 65,530.
constexpr int kMostCores = 16;
/// A smaller launch keeps to one core, so that what it finds is always the same.
constexpr i64 kThreadsToShare = 1 << 14;
/// The basic blocks and accesses that a sample has: a few hundredths of a second's worth.
constexpr i64 kEntriesToTrace = 3'000'000;

void (*on_other_signal)(int, std::uintptr_t) = nullptr;

/// A thread that has used up its stack cannot handle the signal on it.
void make_signal_stack() {
  thread_local const Pages spare = [] {
    Pages pages(Fiber::kStackBytes);
    const stack_t stack{pages.as<void>(), 0, Fiber::kStackBytes};
    sigaltstack(&stack, nullptr);
    return pages;
  }();
}

/// Returns the number that a Stamp has for the first of them.
u64 reserve_blocks(i64 count) {
  static std::atomic<u64> next = 1;
  const u64 first = next.fetch_add(static_cast<u64>(count));
  if (first + static_cast<u64>(count) > Stamp::kMostBlocks) {
    throw Error(fmt::format("the simulator runs at most {} blocks in all", Stamp::kMostBlocks));
  }
  return first;
}

/// SplitMix64, which spreads a sample evenly over a grid of any width.
bool in_sample(i64 block, i64 one_in) {
  auto bits = static_cast<u64>(block) * 0x9E3779B97F4A7C15;
  bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
  return (bits ^ (bits >> 31)) % static_cast<u64>(one_in) == 0;
}

class Launcher {
 public:
  explicit Launcher(const Simulation& simulation)
      : simulation_(&simulation),
        blocks_(simulation.grid.count()),
        grid_{&simulation, simulation.watches ? reserve_blocks(blocks_) : 1} {}

  Outcome run() {
    // The first block shows how many others can be traced.
    const bool one = simulation_->blocks == Simulation::Blocks::kOne;
    Core& first = cores_.emplace_back(grid_);
    const bool goes_on =
        (!one && !simulation_->traces) ||
        run_block(first, one ? simulation_->only_block : next_++, simulation_->traces);
    Outcome outcome;
    outcome.traffic = first.report().traffic;
    first.report().traffic = {};
    if (goes_on && !one) run_rest(first.report().traced_entries);
    collect(outcome);
    return outcome;
  }

 private:
  bool run_block(Core& core, i64 block, bool traced) const {
    if (on_other_signal != nullptr) make_signal_stack();
    const bool goes_on = core.run_block(block, traced);
    if (simulation_->blocks_done != nullptr && goes_on) ++*simulation_->blocks_done;
    return goes_on && !(simulation_->cancelled && simulation_->cancelled());
  }

  void run_rest(i64 entries_per_block) {
    const i64 one_in = std::clamp<i64>(blocks_ * entries_per_block / kEntriesToTrace, 1,
                                       std::max<i64>(blocks_ / 4, 1));
    const bool large = blocks_ * simulation_->block.count() >= kThreadsToShare ||
                       entries_per_block > kEntriesToTrace;
    const int count = large ? std::min(tbb::this_task_arena::max_concurrency(), kMostCores) : 1;
    // A core's shared memory is its thread's, so each has to be new to its thread.
    std::vector<Core*> idle(static_cast<std::size_t>(count));
    std::ranges::generate(idle, [&] { return &cores_.emplace_back(grid_); });
    tbb::parallel_for(std::size_t{0}, idle.size(), [&](std::size_t index) {
      for (i64 block = 0; (block = next_++) < std::min<i64>(blocks_, grid_.failed_block);) {
        const bool traced =
            simulation_->traces && (in_sample(block, one_in) || block == blocks_ / 2);
        traced_ += traced ? 1 : 0;
        if (!traced && simulation_->blocks == Simulation::Blocks::kSample) continue;
        if (!run_block(*idle[index], block, traced)) return;
      }
    });
  }

  [[nodiscard]] Diagnostic placed(const Finding& finding) const {
    Diagnostic diagnostic{0, finding.fault.has_value(), finding.text, finding.fault};
    if (simulation_->in_program) {
      std::tie(diagnostic.file, diagnostic.line) = simulation_->module->place_of(finding.code);
    } else if (simulation_->module != nullptr) {
      diagnostic.line = simulation_->module->line_in(simulation_->file, finding.code);
    }
    return diagnostic;
  }

  void collect(Outcome& outcome) {
    const auto keep_first = [](std::optional<Finding>& kept, const std::optional<Finding>& other) {
      if (other && (!kept || other->block < kept->block)) kept = other;
    };
    std::optional<Finding> fault;
    Findings findings;
    Traffic rest;
    std::map<i64, std::string> printed;
    for (Core& core : cores_) {
      keep_first(fault, core.report().fault);
      for (std::size_t i = 0; i < findings.size(); ++i) {
        keep_first(findings[i], core.watch().findings()[i]);
      }
      rest.add(core.report().traffic);
      printed.merge(core.report().printed);
      outcome.writing_threads += core.watch().writing_threads();
      int shared_bytes = 0;
      for (const Array& array : core.shared_arrays()) {
        if (array.label.name != kDynamicSharedName ||
            array.label.bytes != simulation_->shared_bytes) {
          shared_bytes += static_cast<int>(array.label.bytes);
        }
      }
      outcome.static_shared_bytes = std::max(outcome.static_shared_bytes, shared_bytes);
    }
    if (traced_ > 0 && traced_ < blocks_ - 1) {
      rest.scale(static_cast<double>(blocks_ - 1) / static_cast<double>(traced_));
    }
    outcome.traffic.add(rest);
    if (fault) outcome.fault = placed(*fault);
    // Sums that race often store the same value too, which is then no more than a part of that.
    if (findings.at(static_cast<std::size_t>(Concern::kRace))) {
      findings.at(static_cast<std::size_t>(Concern::kSameValue)).reset();
    }
    for (const std::optional<Finding>& finding : findings) {
      if (finding) outcome.findings.push_back(placed(*finding));
    }
    for (const auto& [block, text] : printed) outcome.printed += text;
    outcome.first_block = grid_.first_block;
  }

  const Simulation* simulation_;
  i64 blocks_;
  Grid grid_;
  std::list<Core> cores_;
  std::atomic<i64> next_ = 0;
  std::atomic<i64> traced_ = 0;  ///< Beside the first.
};

}  // namespace

Outcome simulate(const Simulation& simulation) { return Launcher(simulation).run(); }

Footprint Outcome::footprint(const Simulation& simulation, const Array& array,
                             i64 most_elements) const {
  const i64 element_bytes = std::max(array.label.element_bytes, 1);
  Footprint found;
  for (i64 element = 0; element < std::min(array.label.bytes / element_bytes, most_elements);
       ++element) {
    const std::size_t cell =
        array.shadow->cell_at(static_cast<std::size_t>(element * element_bytes));
    const bool written = array.shadow->writer(cell).block() >= first_block;
    const Stamp stamp = written ? array.shadow->writer(cell) : array.shadow->reader(cell);
    found.written = found.written || written;
    Index& toucher = found.touchers.emplace_back(Footprint::kUntouched);
    if (stamp.block() < first_block) continue;
    const Dim3 block = simulation.grid.at(static_cast<i64>(stamp.block() - first_block));
    const Dim3 thread = simulation.block.at(stamp.thread());
    toucher = {static_cast<int>((block.x * simulation.block.x) + thread.x),
               static_cast<int>((block.y * simulation.block.y) + thread.y)};
  }
  return found;
}

void catch_crashes(void (*otherwise)(int signal, std::uintptr_t address)) {
  on_other_signal = otherwise;
  make_signal_stack();
  struct sigaction action{};
  action.sa_flags = SA_ONSTACK | SA_SIGINFO | SA_NODEFER;
  action.sa_sigaction = [](int number, siginfo_t* cause, void* /*context*/) {
    if (Core::running == nullptr) {
      on_other_signal(number, Extent::of(cause->si_addr, 0).first);
      return;
    }
    Core::running->stop(Fault::kCrash,
                        number == SIGSEGV
                            ? "crashes: by endless recursion, a huge local array, a write "
                              "to a constant or a wrong argument to printf"
                            : fmt::format("crashes ({})", strsignal(number)),
                        nullptr);
  };
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) {
    sigaction(number, &action, nullptr);
  }
}

}  // namespace gridlens::sim
