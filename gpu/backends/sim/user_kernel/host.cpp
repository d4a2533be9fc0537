#include <fmt/core.h>
#include <tbb/task_arena.h>

#include <list>

#include "gpu/backends/sim/sim.hpp"
#include "gpu/backends/sim/user_kernel/core.hpp"
#include "gpu/core/support/stopwatch.hpp"
#include "gpu/core/user_kernel/source.hpp"

namespace gridlens {
namespace {

/// Each has two mappings for every thread of a block, and Linux allows a process 65,530.
constexpr int kMostCores = 16;

class SimHost final : public KernelHost {
 public:
  [[nodiscard]] Device device() const override {
    return {"sim", fmt::format("{} CPU threads", threads_), std::nullopt, 0};
  }

  KernelBuild build(const KernelText& source) override {
    KernelBuild build;
    std::unique_ptr<sim::Module> module = sim::Module::compile(source, build);
    if (!module) {
      const KernelBuild lacking{simulator_lacks(source.text)};
      return lacking.ok() ? build : lacking;
    }
    build.shared_bytes = static_cast<int>(std::min<std::size_t>(module->shared_bytes(), 1 << 30));
    if (build.shared_bytes > kMostSharedBytes) {
      build.diagnostics.push_back(too_much_shared_memory(module->shared_bytes()));
    } else {
      module_ = std::move(module);
    }
    return build;
  }

  UserRun run(const UserLaunch& launch, const UserMemory& memory, bool /*examine*/) override {
    sim::Grid& grid = grid_.emplace(*module_, launch, memory);
    *module_->entry().hooks = sim::Core::hooks(grid);
    const Stopwatch watch;
    memory.pulse->launched = Pulse::now();
    for (i64 i = 0; i < std::min<i64>(threads_, launch.grid.area()); ++i) cores_.emplace_back(grid);
    const sim::Finding* const fault = await();
    UserRun done{watch.milliseconds(), {}, grid.raced};
    memory.pulse->launched = 0;
    if (fault != nullptr) throw KernelFault(fault->kind, fault->text, line_of(*fault));

    std::optional<sim::Finding> first;
    for (const sim::Core& core : cores_) {
      const auto& warning = core.warning();
      if (warning && (!first || warning->block < first->block)) first = warning;
    }
    if (first) done.warnings.push_back({line_of(*first), false, first->text});
    std::copy_n(grid.out.data(), memory.out.size(), memory.out.begin());
    cores_.clear();
    grid_.reset();
    return done;
  }

 private:
  /// Waits for the end, or for the fault of the first block that has one, however the cores race.
  [[nodiscard]] const sim::Finding* await() const {
    while (true) {
      const sim::Core& first = *std::ranges::min_element(cores_, {}, &sim::Core::block);
      if (first.fault() != nullptr) return first.fault();
      if (std::ranges::all_of(cores_, [](const auto& c) { return c.block() == c.kNoBlock; })) {
        return nullptr;
      }
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
  }

  [[nodiscard]] int line_of(const sim::Finding& finding) const {
    return finding.code != nullptr ? module_->line_of(finding.code) : finding.line;
  }

  int threads_ = std::min(tbb::this_task_arena::max_concurrency(), kMostCores);
  std::unique_ptr<sim::Module> module_;
  std::optional<sim::Grid> grid_;
  std::list<sim::Core> cores_;
};

}  // namespace

std::unique_ptr<KernelHost> make_sim_host() { return std::make_unique<SimHost>(); }

}  // namespace gridlens
