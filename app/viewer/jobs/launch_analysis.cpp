#include "app/viewer/jobs/launch_analysis.hpp"

#include "app/documents/recordings.hpp"
#include "gpu/backends/cuda/cuda.hpp"
#include "gpu/core/parameters.hpp"
#include "gpu/core/support/error.hpp"
#include "gpu/core/teaching.hpp"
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
  const auto compiled =
      !pass.teaching() || pass.runs_user_kernel() ? std::nullopt : compiled_registers(pass, gpu);
  return compiled ? std::pair(*compiled, "as compiled for it") : std::pair(kAssumed, "assumed");
}

ui::Residency residency_of(const ui::State& state) {
  const Look& look = state.view.look;
  ui::Residency found;
  found.gpu = look.gpu ? kGpus.at(*look.gpu) : state.results.device.model();
  try {
    const Plan plan =
        state.results.shown.own
            ? state.results.launches
            : plan_for_gpu(state.results.shown, state.results.launches.source(), found.gpu);
    const Pass& pass = plan.passes()[plan.main_pass(state.studied().name())];
    found.needs = {pass.launch.block_threads(), 0, pass.launch.shared_bytes};
    std::tie(found.needs.registers, found.registers_from) = registers_of(pass, found.gpu);
    const auto& build = state.results.lab.build;
    const auto* const own = state.results.shown.own && build ? &*build : nullptr;
    if (own != nullptr) found.needs.shared_bytes = own->all_shared_bytes();
    if (look.registers > 0) {
      found.needs.registers = look.registers;
    } else if (own != nullptr && own->registers > 0) {
      found.needs.registers = own->registers;
      found.registers_from =
          state.results.device.gpu ? "as compiled for this GPU" : "as compiled for an H100";
    } else if (state.results.device.gpu && !look.gpu && !state.results.shown.own) {
      const KernelUse use = kernel_use(pass);
      found.needs.registers = use.registers;
      found.registers_from = "from the CUDA runtime";
      found.runtime_blocks = use.blocks_per_sm;
    }
    BlockNeeds uncapped = found.needs;
    uncapped.shared_bytes = pass.tile_bytes;
    found.uncapped = hardware_occupancy(found.gpu, uncapped).blocks;
  } catch (const Error& error) {
    found.problem = error.what();
  }
  return found;
}

/// A pass's time from the first sweep on a GPU that has it, at whatever size that was made.
std::optional<ui::LabelledTime> recorded_time(std::span<const std::shared_ptr<const Sweep>> sweeps,
                                              const Settings& settings, const Pass& pass,
                                              std::string_view picture) {
  for (const auto& sweep : sweeps) {
    const Origin& origin = sweep->origin;
    const SweepCell* const cell = sweep->find(pass.launch.block);
    if (origin.backend == "cuda" && cell != nullptr && cell->problem.empty() &&
        origin.describes(settings, origin.image.size) && origin.times(pass, picture)) {
      return {{cell->time.median, origin.image.size,
               fmt::format("Recorded on {} at {}.", origin.device, ui::by(origin.image.size))}};
    }
  }
  return std::nullopt;
}

/// The Compare tab's work.
struct Contest {
  [[nodiscard]] Plan plan_of(const Settings& settings) const {
    if (!settings.own) return plan_for_gpu(settings, image, gpu);
    return plan_for_user_kernel(settings, image,
                                tracer.kernel ? tracer.kernel->build.binding.grid : UserGrid{});
  }

  /// `featured` says that only the plan's featured pass counts.
  [[nodiscard]] ui::Contender contender(const Settings& settings, bool featured,
                                        const std::stop_token& stop) const {
    const Plan plan = plan_of(settings);
    const Tracer own{plan, plan.main_pass({}), settings.steps, tracer.picture, tracer.kernel};
    if (settings.own) {
      return {"your kernel " + to_flags(settings.tuned()), plan, own.whole_plan(stop), {}};
    }
    const auto recorded = recorded_time(sweeps, settings, own.pass(), picture);
    if (featured) {
      return {to_flags(settings), {image, {&own.pass(), 1}}, own.launch(stop), recorded};
    }
    const bool all_timed = plan.timed_together(0, plan.passes().size() - 1);
    return {to_flags(settings), plan, own.whole_plan(stop), all_timed ? recorded : std::nullopt};
  }

  [[nodiscard]] ui::Sides<ui::Contender> sides(const std::stop_token& stop) const {
    const bool featured = plan_of(pinned).featured_pass() && plan_of(current).featured_pass();
    return {contender(pinned, featured, stop), contender(current, featured, stop)};
  }

  Settings pinned, current;
  ImageInfo image;
  GpuModel gpu;
  std::vector<std::shared_ptr<const Sweep>> sweeps;
  std::string picture;  ///< Its name.
  Tracer tracer;
};

/// Work whose failure is shown in the tab that waits for it.
template <class Trace>
Background::Work tracing(ui::Findings& findings, const Trace& trace) {
  // NOLINTNEXTLINE(bugprone-exception-escape): it is about moving a Plan; see there.
  return [&findings, trace](const std::stop_token& stop) -> Background::Finish {
    try {
      return [&findings, finish = trace(stop)] {
        findings.trace_problem.clear();
        finish();
      };
    } catch (const Error& error) {
      return [&findings, problem = std::string(error.what())] { findings.trace_problem = problem; };
    }
  };
}

}  // namespace

void LaunchAnalysis::advance(const std::shared_ptr<const Image>& picture,
                             const std::shared_ptr<const UserKernel>& kernel) {
  ViewerState& state = *state_;
  if (state.results.revision == 0) return;
  const Size size = state.results.launches.source().size;
  const Pass& pass = state.studied();
  const auto describes = [&](const Origin& origin) {
    return origin.describes(state.results.shown, size);
  };
  if (state.shows(Tab::kSweep) && state.results.sweep.data) {
    const Origin& origin = state.results.sweep.data->origin;
    const bool edited =
        state.results.shown.own && state.results.lab.swept_edition != state.results.lab.edition;
    state.results.sweep.current =
        describes(origin) && origin.times(pass, state.results.name) && !edited;
  }
  if (state.shows(Tab::kReplay) && state.results.replay.data) {
    const Origin& origin = state.results.replay.data->origin;
    state.results.replay.current = describes(origin) &&
                                   origin.settings.block == state.results.shown.block &&
                                   origin.pass == pass.name();
  }
  if (state.shows(Tab::kOccupancy) || state.shows(Tab::kReplay)) find_residency();
  if (std::ranges::any_of(std::array{Tab::kOccupancy, Tab::kMemory, Tab::kBarriers, Tab::kRoofline},
                          [&](Tab tab) { return state.shows(tab); })) {
    find_recorded_times();
  }
  if (state.shows(Tab::kRoofline) && state.results.device.gpu && !state.results.findings.gpu_roof) {
    state.results.findings.gpu_roof = device_roof();
  }
  find_schedule();
  const Tracer tracer{state.results.launches, state.studied_index(), state.results.shown.steps,
                      picture, kernel};
  trace(tracer);
  compare(tracer);
  if (warp_.overdue()) state.results.findings.warp.reset();
  if (launch_.overdue()) state.results.findings.traffic.reset();
  if (block_.overdue()) state.results.findings.block.reset();
  if (contenders_.overdue()) state.results.findings.contenders.reset();
}

LaunchAnalysis::Sweeps LaunchAnalysis::sweeps() {
  if (builtin_.empty()) {
    for (const std::string& name : state_->results.builtin_recordings) {
      Recording recording = load_recording(name);
      if (auto* const sweep = std::get_if<Sweep>(&recording)) {
        builtin_.push_back(std::make_shared<const Sweep>(std::move(*sweep)));
      }
    }
  }
  Sweeps all = builtin_;
  if (state_->results.sweep.data) all.insert(all.begin(), state_->results.sweep.data);
  return all;
}

void LaunchAnalysis::find_residency() {
  ViewerState& state = *state_;
  if (changes(residency_for_, {state.results.revision, state.studied_index(), state.view.look.gpu,
                               state.view.look.registers})) {
    state.results.findings.residency = residency_of(state);
  }
}

void LaunchAnalysis::find_recorded_times() {
  ViewerState& state = *state_;
  if (state.results.device.gpu ||
      !changes(times_for_,
               {state.results.revision, state.studied_index(), state.results.sweep.data})) {
    return;
  }
  const Sweeps known = sweeps();
  Settings capped = state.results.shown;
  capped.resident = 0;
  for (auto& time : state.results.findings.recorded) {
    // A cap of all the block slots is none.
    if (capped.resident < kMaxBlocksPerSm) {
      time = recorded_time(known, capped, state.studied(), state.results.name);
    }
    ++capped.resident;
  }
}

void LaunchAnalysis::find_schedule() {
  ViewerState& state = *state_;
  const bool shown = state.shows(Tab::kReplay);
  const bool recorded = shown && state.view.look.model_sms == 0;
  // The schedule points into the replay, which this keeps alive.
  const bool other = changes(
      schedule_for_, recorded && !state.results.shown.own ? state.results.replay.data : nullptr);
  const int resident =
      state.results.findings.residency ? state.results.findings.residency->blocks() : 0;
  if (schedule_for_) {
    if (other) state.results.schedule.emplace(*schedule_for_);
  } else if (shown && !recorded && resident > 0) {
    state.results.schedule.emplace(state.studied().launch.grid.area(), state.view.look.model_sms,
                                   resident);
  } else {
    state.results.schedule.reset();
    state.view.playback.playing = false;
  }
}

void LaunchAnalysis::trace(const Tracer& tracer) {
  ViewerState& state = *state_;
  ui::Findings* const findings = &state.results.findings;
  const Pass& pass = tracer.pass();
  const auto wanted = [&](Tab tab) { return state.shows(tab) && pass.teaching(); };
  const u64 revision = state.results.shown.own || pass.data_dependent ? state.results.revision : 0;
  const WarpId chosen = state.chosen_warp();
  const int step = state.view.trace_step;
  warp_.follow(wanted(Tab::kMemory), {pass, revision, chosen, step}, [&] {
    return tracing(*findings, [=](const std::stop_token& stop) {
      const ui::TracedWarp warp{tracer.pass(), tracer.summarise(chosen, step, stop)};
      return [findings, warp] { findings->warp = warp; };
    });
  });
  launch_.follow(wanted(Tab::kMemory) || wanted(Tab::kRoofline), {pass, revision}, [&] {
    return tracing(*findings, [=](const std::stop_token& stop) {
      return [findings, traffic = tracer.launch(stop)] { findings->traffic = traffic; };
    });
  });
  block_.follow(wanted(Tab::kBarriers), {pass, state.results.revision, chosen.block}, [&] {
    return tracing(*findings, [=](const std::stop_token& stop) {
      const ui::SteppedBlock block{tracer.pass(), tracer.stages(chosen.block, stop)};
      return [findings, block] {
        if (!block.run.stages.empty()) findings->block = block;
      };
    });
  });
}

void LaunchAnalysis::compare(const Tracer& tracer) {
  ViewerState& state = *state_;
  const Settings pinned = state.document.pinned.value_or(Settings{});
  const GpuModel gpu = state.results.device.model();
  const bool wanted = state.shows(Tab::kCompare) && state.document.pinned;
  contenders_.follow(wanted, {state.results.revision, pinned, state.results.sweep.data}, [&] {
    const Contest contest{launchable(pinned, state.results.plan.source().samples, gpu),
                          state.results.shown,
                          state.results.launches.source(),
                          gpu,
                          sweeps(),
                          state.results.name,
                          tracer};
    // NOLINTNEXTLINE(bugprone-exception-escape): it is about moving a Plan; see there.
    return [findings = &state.results.findings, contest](const std::stop_token& stop) {
      const ui::Sides<ui::Contender> sides = contest.sides(stop);
      // NOLINTNEXTLINE(bugprone-exception-escape): it is about moving a Plan; see there.
      return [findings, sides] { findings->contenders = sides; };
    };
  });
}

}  // namespace gridlens
