// The two commands that make recordings: sweep and record.
#include <fmt/core.h>

#include "app/commands/commands.hpp"
#include "app/documents/recordings.hpp"
#include "app/io/files.hpp"
#include "app/io/pictures.hpp"
#include "app/lab/console.hpp"
#include "gpu/backends/cuda/cuda.hpp"
#include "gpu/core/parameters.hpp"
#include "ui/widgets/text.hpp"

namespace gridlens {
namespace {

void print_table(const Sweep& sweep) {
  const auto& [backend, device, settings, image, pass, picture] = sweep.origin;
  fmt::print("The {} pass of '{}' {}at {}×{}, {} ({})\n", pass, to_flags(settings),
             picture.empty() ? "" : "on " + picture + ' ', image.size.width, image.size.height,
             backend == "sim" ? "simulated" : "on CUDA", device);
  fmt::print("Median milliseconds, with blockDim.x across and blockDim.y down:\n\n     ");
  for (int x = 1; x <= kMaxBlockThreads; x *= 2) fmt::print(" {:>7}", x);
  for (int y = 1; y <= kMaxBlockThreads; y *= 2) {
    fmt::print("\n{:>5}", y);
    for (int x = 1; x * y <= kMaxBlockThreads; x *= 2) {
      const SweepCell* const cell = sweep.find({x, y});
      const bool timed = cell != nullptr && cell->problem.empty();
      fmt::print(" {:>7}", timed ? ui::figure(cell->time.median).c_str() : "-");
    }
  }
  fmt::print("\n\n");
  if (const SweepCell* const best = sweep.fastest()) {
    fmt::print("Fastest: --block {}x{}\n", best->block.width, best->block.height);
  }
  const auto refused =
      std::ranges::find_if(sweep.cells, [](const SweepCell& c) { return !c.problem.empty(); });
  if (refused != sweep.cells.end()) fmt::print("- has no time, as when {}\n", refused->problem);
}

Sweep sweep_source(const Job& job) {
  UserBackend backend(compile_source(job));
  backend.load(picture_for(job));
  return run_sweep(backend, backend.kernel().running(job.settings), job.pass, {},
                   [](const Sweep&) {});
}

Sweep measure_sweep(const Job& job) {
  if (!job.source.empty()) return locating_faults(job, [&] { return sweep_source(job); });
  const auto [backend, why] = choose_backend(job.backend);
  if (!backend->device().teaches()) {
    throw Error(fmt::format(
        "a sweep needs CUDA, and the CPU is in use ({}). '--from builtin:sweep-grey' shows a "
        "recorded one, and '--backend sim' times the simulator",
        why));
  }
  const std::shared_ptr<const Image> picture = picture_for(job);
  backend->load(picture);
  return run_sweep(
      *backend, studied_settings(job, picture->samples()), job.pass, {}, [](const Sweep&) {},
      job.inputs.empty() ? "" : std::filesystem::path(job.inputs.front()).filename().string());
}

Sweep recorded_sweep(const Job& job, const std::string& name) {
  if (!job.flags.empty() || !job.inputs.empty() || job.size || !job.source.empty()) {
    throw UsageError("--from shows a recording as it is, and takes no picture, size or filters");
  }
  Recording recording = load_recording(name);
  if (auto* const sweep = std::get_if<Sweep>(&recording)) return std::move(*sweep);
  throw Error(fmt::format("'{}' is a replay, which the viewer opens, and not a sweep", name));
}

}  // namespace

std::shared_ptr<const Image> picture_for(const Job& job) {
  if (job.inputs.empty()) {
    return std::make_shared<const Image>(random_image(job.size.value_or(k4K), false, 1));
  }
  return load_input(job).image;
}

int sweep(const Job& job, const SweepOptions& options) {
  if (options.csv && job.json) throw UsageError("--csv and --json cannot go together");
  if (options.output) require_extension(*options.output, {".csv", ".json"});
  const Sweep result = options.from ? recorded_sweep(job, *options.from) : measure_sweep(job);
  if (options.csv || job.json) {
    fmt::print("{}", options.csv ? to_csv(result) : to_recording(result));
  } else {
    print_table(result);
  }
  if (options.output) save_sweep(result, *options.output);
  return 0;
}

int record(const Job& job, const std::string& output) {
  require_extension(output, {".json"});
  if (job.backend == BackendChoice::kCpu || job.backend == BackendChoice::kSim) {
    throw UsageError("only a launch on CUDA can be recorded");
  }
  const std::unique_ptr<Backend> backend = choose_backend(BackendChoice::kCuda).backend;
  const std::shared_ptr<const Image> picture = picture_for(job);
  backend->load(picture);
  if (const auto replay =
          record_launch(*backend, studied_settings(job, picture->samples()), job.pass, {})) {
    save_text(output, to_recording(*replay));
    const Schedule schedule(*replay);
    fmt::print("{} blocks on {} SMs, at most {} at once on each, in {:.1f} µs\n",
               replay->blocks.size(), replay->sms, schedule.resident(),
               static_cast<double>(schedule.duration()) / 1000);
  }
  return 0;
}

}  // namespace gridlens
