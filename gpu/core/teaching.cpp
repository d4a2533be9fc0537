#include "gpu/core/teaching.hpp"

#include <algorithm>

namespace gridlens {
namespace {

/// A teaching kernel can take many seconds, and a display watchdog allows about two. So its grid is
/// sent in slices of some tens of milliseconds each. A warp that spans many rows pays for each, and
/// an SM with few warps waits for every read.
Size slice_of(const Pass& pass, const Launch& launch, int resident, const GpuModel& gpu) {
  constexpr int kWarpsToHideLatency = 32;
  constexpr i64 kReadsPerWarpSlot = 300'000;
  const int slots =
      std::min((resident > 0 ? resident : kMaxBlocksPerSm) * launch.warps(), kWarpsToHideLatency);
  const int rows_per_warp =
      launch.mapping == Mapping::kColumn
          ? std::min(launch.block.width, kWarpSize)
          : std::min(launch.block.height, ceil_div(kWarpSize, launch.block.width));
  const i64 block_reads = pass.reads_per_thread() * launch.warps() * ceil_div(rows_per_warp, 2);
  const i64 blocks = gpu.sms * std::max<i64>(1, slots * kReadsPerWarpSlot / block_reads);
  if (blocks >= launch.grid.area()) return launch.grid;
  const auto across = static_cast<int>(std::min<i64>(blocks, launch.grid.width));
  return {across, static_cast<int>(blocks / across)};
}

std::optional<std::string> problem_of(const Step& step, const Settings& settings,
                                      const GpuModel& gpu) {
  const Filter& filter = *step.filter;
  if (settings.own || filter.kernel_problem == nullptr) return std::nullopt;
  return filter.kernel_problem(step, settings.kernel(filter), settings.block, gpu);
}

}  // namespace

Launch teaching_launch(const Pass& pass, const Settings& settings, const GpuModel& gpu) {
  const Size pixels = pass.gathers ? pass.out : pass.in;
  Launch launch = covering(settings.mapping == Mapping::kColumn ? pixels.transposed() : pixels,
                           {settings.block.width, settings.block.height * pass.coarsening},
                           settings.block, pass.tile_bytes);
  launch.mapping = settings.mapping;
  if (settings.resident > 0 && settings.resident < gpu.blocks_per_sm) {
    launch.shared_bytes = std::max(launch.shared_bytes, gpu.shared_bytes_to_cap(settings.resident));
  }
  launch.slice = slice_of(pass, launch, settings.resident, gpu);
  return launch;
}

const Step* unlaunchable_step(const Settings& settings, const GpuModel& gpu) {
  return settings.steps.find_if(
      [&](const Step& step) { return problem_of(step, settings, gpu).has_value(); });
}

std::optional<std::string> kernel_problem(const Settings& settings, const GpuModel& gpu) {
  if (auto problem = block_problem(settings.block)) return problem;
  const Step* const step = unlaunchable_step(settings, gpu);
  return step != nullptr ? problem_of(*step, settings, gpu) : std::nullopt;
}

Settings for_user_kernel(Settings settings) {
  settings.steps.edit_each([](Step& step) { step.filter->for_user_kernel(step); });

  settings.use_kernels(kNaiveRung.name);
  settings.mapping = Mapping::kRow;
  settings.resident = 0;
  if (settings.precision == Precision::kAuto && !settings.linear) {
    settings.precision = Precision::kU8;
  }
  return settings;
}

Settings launchable(Settings settings, Samples source, const GpuModel& gpu) {
  if (settings.own) return for_user_kernel(settings);
  if (is_float(settings.format(source))) return settings.tuned();
  while (const Step* const step = unlaunchable_step(settings, gpu)) {
    settings.kernel(*step->filter) = Kernel::kTuned;
  }
  return settings;
}

Settings for_study(Settings settings, Samples source) {
  if (settings.own) return settings;
  if (source != Samples::kBytes && settings.precision == Precision::kAuto) {
    settings.precision = Precision::kU8;
  }
  if (!settings.teachable()) {
    const Filter& usual = **std::ranges::find_if(all_filters(), &Filter::studied_by_default);
    const auto study = [&](const Filter& filter) {
      Step step = settings.steps.get(filter);
      step.on = true;
      if (!step.teachable()) step = filter.step();
      const Option& option = filter.options.front();
      if (!step.teachable()) option.parse(step, option.examples.front());
      settings.steps.put(step);
    };
    // Those with a choice of teaching kernels are meant, if one has been chosen for them.
    for (const Filter* const filter : all_filters()) {
      if (filter->ladder.size() > 1 && settings.kernel(*filter) > settings.kernel(usual)) {
        study(*filter);
      }
    }
    if (!settings.teachable()) study(usual);
  }
  return settings.teaches() ? settings : settings.untuned();
}

}  // namespace gridlens
