#include <fmt/core.h>

#include "app/commands/commands.hpp"
#include "app/documents/json.hpp"
#include "app/lab/console.hpp"
#include "gpu/analysis/occupancy.hpp"
#include "gpu/analysis/warps.hpp"
#include "gpu/backends/cuda/cuda.hpp"
#include "gpu/core/support/error.hpp"
#include "gpu/core/support/parse.hpp"
#include "gpu/core/teaching.hpp"

namespace gridlens {
namespace {

struct Target {
  std::string name = "H100";
  GpuModel model = kH100;
  bool present = false;
};

Target target_of(const Job& job, const LaunchOptions& options) {
  if (!options.gpu) {
    if (options.registers || (job.kernel.shared_bytes && job.source.empty())) {
      throw UsageError("--registers and --shared need --gpu NAME");
    }
    return {};
  }
  if (normalised(*options.gpu) == "device") {
    const Device device = choose_backend(BackendChoice::kCuda).backend->device();
    return {device.name, device.model(), true};
  }
  const std::size_t index = parse_gpu(*options.gpu);
  return {kGpuTitles.at(index), kGpus.at(index)};
}

BlockNeeds needs_of(const Tracer& studied, const Target& gpu, const Job& job,
                    const LaunchOptions& options) {
  const Pass& pass = studied.pass();
  std::optional<int> registers = options.registers;
  if (!registers && studied.kernel && studied.kernel->build.registers > 0) {
    registers = studied.kernel->build.registers;
  } else if (!registers && !studied.kernel) {
    registers = gpu.present ? kernel_use(pass).registers : compiled_registers(pass, gpu.model);
  }
  if (!registers) {
    throw UsageError(fmt::format(
        "this build has no CUDA that can count a kernel's registers for the {}: give --registers N",
        gpu.name));
  }
  return {pass.launch.block_threads(), *registers,
          studied.kernel ? studied.kernel->build.all_shared_bytes()
                         : job.kernel.shared_bytes.value_or(pass.launch.shared_bytes)};
}

Json occupancy_json(const Target& gpu, const BlockNeeds& needs) {
  const Occupancy real = hardware_occupancy(gpu.model, needs);
  const Occupancy textbook = textbook_occupancy(gpu.model, needs);
  Json limits = Json::object();
  for (std::size_t i = 0; i < real.limits.size(); ++i) {
    limits[kResourceNames[i]] =
        real.limits[i] == Occupancy::kUnlimited ? Json() : Json(real.limits[i]);
  }
  return {{"gpu", gpu.name},
          {"registers", needs.registers},
          {"shared_bytes", needs.shared_bytes},
          {"blocks_per_sm", real.blocks},
          {"percent", tidy(real.percent)},
          {"limited_by", name_of(real.limited_by, kResourceNames)},
          {"limits", limits},
          {"textbook_blocks_per_sm", textbook.blocks},
          {"textbook_percent", tidy(textbook.percent)}};
}

void print_occupancy(const Target& gpu, const BlockNeeds& needs) {
  fmt::print("\nOn the {}, with {} registers a thread and {} bytes of shared memory a block:\n",
             gpu.name, needs.registers, needs.shared_bytes);
  const auto print = [](const char* rules, const Occupancy& occupancy) {
    fmt::print("{:<16} {:.4g}%, {} block{} per SM, limited by {}{}\n", rules, occupancy.percent,
               occupancy.blocks, occupancy.blocks == 1 ? "" : "s",
               name_of(occupancy.limited_by, kResourceTitles),
               occupancy.blocks == 0 ? ": it cannot be launched" : "");
  };
  print("Occupancy", hardware_occupancy(gpu.model, needs));
  print("By the textbook", textbook_occupancy(gpu.model, needs));
}

void print_counts(const Launch& launch) {
  const LaunchCounts counts = count_launch(launch);
  fmt::print("Grid             {}×{} = {} blocks of {}×{} threads\n", launch.grid.width,
             launch.grid.height, counts.blocks, launch.block.width, launch.block.height);
  if (!has_thread_per_pixel(launch)) {
    fmt::print("Threads          {}\nWarps            {}\n", counts.threads, counts.warps);
    return;
  }
  fmt::print("Threads          {}, of which {} are active\n", counts.threads,
             counts.active_threads);
  fmt::print("Warps            {}: {} full, {} divergent, {} idle\n", counts.warps,
             counts.full_warps(), counts.divergent_warps, counts.idle_warps);
}

Json counts_json(const Launch& launch) {
  const LaunchCounts counts = count_launch(launch);
  const auto if_known = [&](i64 count) {
    return has_thread_per_pixel(launch) ? Json(count) : Json();
  };
  return {{"grid", to_json(launch.grid)},
          {"block", to_json(launch.block)},
          {"blocks", counts.blocks},
          {"threads", counts.threads},
          {"active_threads", if_known(counts.active_threads)},
          {"warps", counts.warps},
          {"divergent_warps", if_known(counts.divergent_warps)},
          {"idle_warps", if_known(counts.idle_warps)}};
}

}  // namespace

Settings studied_settings(const Job& job, Samples source) {
  if (job.settings.filters() && !job.settings.teachable()) {
    throw UsageError("these filters have no teaching kernel: name one that has, such as --blur 2");
  }
  return for_study(job.settings, source);
}

int launch(const Job& job, const LaunchOptions& options) {
  const Target gpu = target_of(job, options);
  const Tracer studied = job.source.empty()
                             ? trace_built_in(job, gpu.model)
                             : locating_faults(job, [&] { return trace_source(job); });
  const Pass& pass = studied.pass();
  const auto needs =
      options.gpu ? std::optional(needs_of(studied, gpu, job, options)) : std::nullopt;
  if (job.json) {
    Json report = counts_json(pass.launch);
    if (needs) report["occupancy"] = occupancy_json(gpu, *needs);
    fmt::print("{}", to_text(report));
    return 0;
  }
  print_counts(pass.launch);
  if (needs) print_occupancy(gpu, *needs);
  return 0;
}

}  // namespace gridlens
