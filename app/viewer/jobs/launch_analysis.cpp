#include "app/viewer/jobs/launch_analysis.hpp"

#include "app/documents/recordings.hpp"
#include "gpu/backends/cuda/cuda.hpp"
#include "gpu/backends/sim/sim.hpp"
#include "gpu/core/ladders.hpp"
#include "gpu/core/parameters.hpp"
#include "gpu/core/support/error.hpp"
#include "ui/widgets/text.hpp"

namespace gridlens {
namespace {

/// Stores a new value, and says whether it is one.
template <class Key>
bool changes(Key& last, const std::type_identity_t<Key>& now) {
  return std::exchange(last, now) != now;
}

/// The kernel's registers on the GPU that the look names, and where the figure is from.
std::pair<int, const char*> registers_of(const Pass& pass, const GpuModel& gpu) {
  constexpr int kAssumed = 32;
  const auto compiled = pass.kernel == Kernel::kTuned || pass.operation == Operation::kOwn
                            ? std::nullopt
                            : compiled_registers(pass, gpu);
  return compiled ? std::pair(*compiled, "as compiled for it") : std::pair(kAssumed, "assumed");
}

ui::Residency residency_of(const ui::State& state) {
  const Look& look = state.look;
  ui::Residency found;
  found.gpu = look.gpu ? kGpus.at(*look.gpu) : state.device.model();
  try {
    const Plan plan = plan_for_gpu(state.shown, state.launches.source(), found.gpu);
    const Pass& pass = plan.passes()[plan.main_pass(state.studied().name())];
    found.needs = {pass.launch.block_threads(), 0, pass.launch.shared_bytes};
    std::tie(found.needs.registers, found.registers_from) = registers_of(pass, found.gpu);
    const bool own = state.shown.own && state.lab.build;
    if (own) found.needs.shared_bytes = state.lab.build->shared_bytes;
    if (look.registers > 0) {
      found.needs.registers = look.registers;
    } else if (own && state.lab.build->registers > 0) {
      found.needs.registers = state.lab.build->registers;
      found.registers_from =
          state.device.gpu ? "as compiled for this GPU" : "as compiled for an H100";
    } else if (state.device.gpu && !look.gpu) {
      const KernelUse use = kernel_use(pass);
      found.needs.registers = use.registers;
      found.registers_from = "from the CUDA runtime";
      found.runtime_blocks = use.blocks_per_sm;
    }
    BlockNeeds uncapped = found.needs;
    uncapped.shared_bytes = tile_bytes(pass, pass.launch.block);
    found.uncapped = hardware_occupancy(found.gpu, uncapped).blocks;
  } catch (const Error& error) {
    found.problem = error.what();
  }
  return found;
}

/// A stage's time from the first sweep on a GPU that has it, at whatever size that was made.
std::optional<ui::LabelledTime> recorded_time(std::span<const std::shared_ptr<const Sweep>> sweeps,
                                              const Settings& settings, Stage stage) {
  for (const auto& sweep : sweeps) {
    const Origin& origin = sweep->origin;
    const SweepCell* const cell = sweep->find(settings.block);
    if (origin.backend == "cuda" && cell != nullptr && cell->problem.empty() &&
        origin.describes(settings, origin.image.size) && origin.stage() == stage) {
      return {{cell->time.median,
               fmt::format("Recorded on {} at {}.", origin.device, ui::by(origin.image.size))}};
    }
  }
  return std::nullopt;
}

std::optional<Traffic> traffic_of(const Plan& plan) {
  if (std::ranges::count(plan.passes(), Kernel::kTuned, &Pass::kernel) > 0) return std::nullopt;
  Traffic all;
  for (const Pass& pass : plan.passes()) {
    const Traffic traffic = trace_launch(pass);
    all.sites.insert(all.sites.end(), traffic.sites.begin(), traffic.sites.end());
    all.sampled = all.sampled || traffic.sampled;
  }
  return all;
}

ui::Contender contender_of(const Settings& settings, const ImageInfo& image, const GpuModel& gpu,
                           std::span<const std::shared_ptr<const Sweep>> sweeps) {
  const Plan plan = plan_for_gpu(settings, image, gpu);
  const Stage stage = plan.passes().front().stage();
  const bool one_stage = plan.passes().back().stage() == stage;
  return {to_flags(settings), plan, traffic_of(plan),
          one_stage ? recorded_time(sweeps, settings, stage) : std::nullopt};
}

}  // namespace

void LaunchAnalysis::advance() {
  ui::State& state = *state_;
  if (state.revision == 0) return;
  const Size size = state.launches.source().size;
  const Pass& pass = state.studied();
  const auto describes = [&](const Origin& origin) { return origin.describes(state.shown, size); };
  if (state.shows(Tab::kSweep) && state.sweep.data) {
    const Origin& origin = state.sweep.data->origin;
    const bool edited = state.shown.own && state.lab.swept_edition != state.lab.edition;
    state.sweep.current = describes(origin) && origin.stage() == pass.stage() && !edited;
  }
  if (state.shows(Tab::kReplay) && state.replay.data) {
    const Origin& origin = state.replay.data->origin;
    state.replay.current = describes(origin) && origin.settings.block == state.shown.block &&
                           origin.pass == pass.name();
  }
  if (state.shows(Tab::kOccupancy) || state.shows(Tab::kReplay)) find_residency();
  if (state.shows(Tab::kOccupancy) || state.shows(Tab::kMemory)) find_recorded_times();
  find_schedule();
  trace();
  compare();
  if (warp_.overdue()) state.findings.warp.reset();
  if (launch_.overdue()) state.findings.traffic.reset();
  if (contenders_.overdue()) state.findings.contenders.reset();
}

LaunchAnalysis::Sweeps LaunchAnalysis::sweeps() {
  if (builtin_.empty()) {
    for (const std::string& name : state_->builtin_recordings) {
      Recording recording = load_recording(name);
      if (auto* const sweep = std::get_if<Sweep>(&recording)) {
        builtin_.push_back(std::make_shared<const Sweep>(std::move(*sweep)));
      }
    }
  }
  Sweeps all = builtin_;
  if (state_->sweep.data) all.insert(all.begin(), state_->sweep.data);
  return all;
}

void LaunchAnalysis::find_residency() {
  ui::State& state = *state_;
  if (changes(residency_for_,
              {state.revision, state.studied_index(), state.look.gpu, state.look.registers})) {
    state.findings.residency = residency_of(state);
  }
}

void LaunchAnalysis::find_recorded_times() {
  ui::State& state = *state_;
  if (state.device.gpu ||
      !changes(times_for_, {state.revision, state.studied_index(), state.sweep.data})) {
    return;
  }
  const Sweeps known = sweeps();
  Settings capped = state.shown;
  capped.resident = 0;
  for (auto& time : state.findings.recorded) {
    // A cap of all the block slots is none.
    if (capped.resident < kMaxBlocksPerSm) {
      time = recorded_time(known, capped, state.studied().stage());
    }
    ++capped.resident;
  }
}

void LaunchAnalysis::find_schedule() {
  ui::State& state = *state_;
  const bool shown = state.shows(Tab::kReplay) && !state.shown.own;
  const bool recorded = shown && state.look.model_sms == 0;
  // The schedule points into the replay, which this keeps alive.
  const bool other = changes(schedule_for_, recorded ? state.replay.data : nullptr);
  const int resident = state.findings.residency ? state.findings.residency->blocks() : 0;
  if (schedule_for_) {
    if (other) state.schedule.emplace(*schedule_for_);
  } else if (shown && !recorded && resident > 0) {
    state.schedule.emplace(state.studied().launch.grid.area(), state.look.model_sms, resident);
  } else {
    state.schedule.reset();
    state.playback.playing = false;
  }
}

void LaunchAnalysis::trace() {
  ui::State& state = *state_;
  ui::Findings* const findings = &state.findings;
  const Pass& pass = state.studied();
  const bool wanted =
      state.shows(Tab::kMemory) && pass.kernel != Kernel::kTuned && !state.shown.own;
  const std::tuple key(pass, state.chosen_warp(), state.trace_step);
  warp_.follow(wanted, key, [&] {
    return [findings, key](const std::stop_token&) {
      const ui::TracedWarp warp{std::get<Pass>(key), std::apply(summarise_warp, key)};
      return [findings, warp] { findings->warp = warp; };
    };
  });
  launch_.follow(wanted, pass, [&] {
    return [findings, pass](const std::stop_token&) {
      return [findings, traffic = trace_launch(pass)] { findings->traffic = traffic; };
    };
  });
}

void LaunchAnalysis::compare() {
  ui::State& state = *state_;
  const Settings pinned = state.pinned.value_or(Settings{});
  const GpuModel gpu = state.device.model();
  const bool wanted = state.shows(Tab::kCompare) && state.pinned && !state.shown.own;
  contenders_.follow(wanted, {state.revision, pinned, state.sweep.data}, [&] {
    return [findings = &state.findings,
            pinned = launchable(pinned, state.plan.source().samples, gpu), current = state.shown,
            image = state.launches.source(), gpu, known = sweeps()](const std::stop_token&) {
      const ui::Sides<ui::Contender> sides{contender_of(pinned, image, gpu, known),
                                           contender_of(current, image, gpu, known)};
      return [findings, sides] { findings->contenders = sides; };
    };
  });
}

}  // namespace gridlens
