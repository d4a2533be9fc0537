#include "gpu/analysis/sweep.hpp"

#include <algorithm>

#include "gpu/core/device_lease.hpp"
#include "gpu/core/support/error.hpp"
#include "gpu/core/support/stopwatch.hpp"
#include "gpu/core/teaching.hpp"

namespace gridlens {

namespace {

Plan plan_without_block(Settings settings, const ImageInfo& image) {
  settings.block = {1, 1};
  return plan_for_gpu(settings, image, kH100);
}

/// The user's kernel may be made for one block, and with another fail or give another picture.
class BlockTrial {
 public:
  BlockTrial(Backend& backend, const Settings& settings, const std::stop_token& stop)
      : backend_(&backend), stop_(stop), own_(settings.own) {
    if (own_) backend.run_into(backend.plan(settings), stop, usual_);
  }

  /// Nothing if it is cancelled.
  std::optional<SweepCell> measure(const Settings& settings, std::size_t studied) {
    if (const auto problem = kernel_problem(settings, backend_->device().model())) {
      return SweepCell{settings.block, {}, *problem};
    }
    try {
      const Plan plan = backend_->plan(settings);
      if (own_ && !backend_->run_into(plan, stop_, other_)) return std::nullopt;
      if (own_ && other_ != usual_) {
        return SweepCell{settings.block, {}, "the kernel gives another picture with this block"};
      }
      const auto time = time_plan(*backend_, plan, studied, stop_);
      return time ? std::optional(SweepCell{settings.block, *time, {}}) : std::nullopt;
    } catch (const KernelError& error) {
      return SweepCell{settings.block, {}, error.what()};
    }
  }

 private:
  Backend* backend_;
  std::stop_token stop_;
  bool own_;
  Image usual_, other_;
};

}  // namespace

bool Origin::describes(const Settings& other, Size size) const {
  return size == image.size &&
         plan_without_block(settings, image) == plan_without_block(other, image);
}

bool Origin::times(const Pass& studied, std::string_view picture_name) const {
  const Plan plan = plan_without_block(settings, image);
  return plan.timed_together(plan.main_pass(pass), plan.main_pass(studied.name())) &&
         (!studied.data_dependent || picture == picture_name);
}

Origin origin_of(const Backend& backend, const Settings& settings, const Plan& plan,
                 std::string_view pass) {
  return {backend.device().backend, backend.device().name, settings, plan.source(),
          plan.passes()[plan.teaching_pass(pass)].name()};
}

const SweepCell* Sweep::fastest() const {
  const SweepCell* best = nullptr;
  for (const SweepCell& cell : cells) {
    if (cell.problem.empty() && (best == nullptr || cell.time.median < best->time.median)) {
      best = &cell;
    }
  }
  return best;
}

const SweepCell* Sweep::find(Size block) const {
  const auto found = std::ranges::find(cells, block, &SweepCell::block);
  return found == cells.end() ? nullptr : &*found;
}

std::vector<Size> sweep_blocks() {
  std::vector<Size> blocks;
  for (int threads = kMaxBlockThreads; threads > 0; threads /= 2) {
    for (int width = threads; width > 0; width /= 2) blocks.push_back({width, threads / width});
  }
  return blocks;
}

std::optional<Summary> time_plan(Backend& backend, const Plan& plan,
                                 std::optional<std::size_t> studied, const std::stop_token& stop) {
  constexpr std::size_t kRuns = 16;
  constexpr float kBudgetMs = 100;
  const DeviceLease lease;
  std::vector<float> times;
  for (const Stopwatch watch; times.size() < kRuns && watch.milliseconds() < kBudgetMs;) {
    const std::optional<Report> report = backend.run(plan, stop);
    if (!report) return std::nullopt;
    float& time = times.emplace_back();
    for (std::size_t i = 0; i < plan.passes().size(); ++i) {
      if (!studied || plan.timed_together(*studied, i)) time += report->pass_ms[i];
    }
  }
  // A run that takes the whole budget has little to gain from warming up.
  return summarise(std::span(times).subspan(times.size() > 1 ? 1 : 0));
}

Sweep run_sweep(Backend& backend, const Settings& settings, std::string_view pass,
                const std::stop_token& stop, const std::function<void(const Sweep&)>& progress,
                std::string_view picture_name) {
  if (!backend.device().teaches()) throw Error("the CPU's own kernels have no blocks to sweep");
  Settings trial = settings;
  trial.block = {1, 1};  // If any block is possible, this one is.
  const Plan smallest = backend.plan(trial);
  const std::size_t index = smallest.teaching_pass(pass);
  const Pass& studied = smallest.passes()[index];
  Sweep sweep{origin_of(backend, settings, smallest, pass), {}};
  if (studied.data_dependent) sweep.origin.picture = picture_name;
  const bool has_own_block = studied.launch.block != trial.block;
  BlockTrial blocks(backend, settings, stop);
  for (const Size block : has_own_block ? std::vector{studied.launch.block} : sweep_blocks()) {
    trial.block = block;
    const std::optional<SweepCell> cell = blocks.measure(trial, index);
    if (!cell) break;
    sweep.cells.push_back(*cell);
    progress(sweep);
  }
  return sweep;
}

}  // namespace gridlens
