#include "gpu/core/ladders.hpp"

#include <fmt/core.h>

#include "gpu/analysis/occupancy.hpp"
#include "gpu/core/shapes.hpp"

namespace gridlens {
namespace {

KernelSource general_source(const Pass& pass) {
  constexpr const char* kPointFile = "gpu/kernels/general/point.cuh";
  constexpr const char* kAxisFile = "gpu/kernels/general/principal_axis.cuh";
  const bool floats = is_float(pass.in_format);
  switch (pass.operation) {
    case Operation::kConvert: return {"convert", kPointFile};
    case Operation::kTranspose: return {"transpose_floats", kPointFile};
    case Operation::kPoint:
      return floats ? KernelSource{"point_floats", kPointFile}
                    : KernelSource{"grey_on_axis", kAxisFile};
    case Operation::kMoments: return {floats ? "float_moments" : "byte_moments", kAxisFile};
    case Operation::kSample:
      return {pass.textured() ? "sample_texture" : "sample", "gpu/kernels/general/sample.cuh"};
    case Operation::kPool: return {"pool_floats", "gpu/kernels/general/pool.cuh"};
    case Operation::kBc1: return {"encode_bc1", "gpu/kernels/general/bc1.cuh"};
    default:
      return {pass.prepares() ? "sum_rows" : "blur_columns_of_sums",
              "gpu/kernels/general/blur.cuh"};
  }
}

KernelSource tuned_source(const Pass& pass) {
  if (pass.general()) return general_source(pass);
  switch (pass.operation) {
    case Operation::kBandSums: return {"band_sums_tuned", "gpu/kernels/tuned/strip.cuh"};
    case Operation::kBlur:
      if (pass.point.grey) return {"grey_blur_tuned", "gpu/kernels/tuned/grey_blur.cuh"};
      return {"blur_tuned", "gpu/kernels/tuned/blur.cuh"};
    case Operation::kPool:
      return {pass.cell == 2 ? "halve_tuned" : "pool_tuned", "gpu/kernels/tuned/pool.cuh"};
    default:
      return {pass.transposes ? "transpose_tuned" : "point_tuned", "gpu/kernels/tuned/point.cuh"};
  }
}

Size with_halo(Size block, int radius) {
  return {block.width + (2 * radius), block.height + (2 * radius)};
}

int bytes_of(Size tile) { return tile.width * tile.height * static_cast<int>(sizeof(Rgba)); }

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

}  // namespace

KernelSource source_of(const Pass& pass) {
  if (pass.kernel == Kernel::kTuned) return tuned_source(pass);
  constexpr const char* kBlurFile = "gpu/kernels/blur.cuh";
  const bool naive = pass.kernel == Kernel::kNaive;
  switch (pass.stage()) {
    case Stage::kChannels: return {"channels_naive", "gpu/kernels/channels.cuh"};
    case Stage::kGrey: return {"grey_naive", "gpu/kernels/grey.cuh"};
    case Stage::kPool: return {"pool_naive", "gpu/kernels/pool.cuh"};
    case Stage::kTranspose:
      return {naive ? "transpose_naive" : "transpose_tiled", "gpu/kernels/transpose.cuh"};
    default: break;
  }
  if (pass.kernel != Kernel::kSeparable) return {naive ? "blur_naive" : "blur_tiled", kBlurFile};
  return {pass.operation == Operation::kRowSums ? "blur_across" : "blur_down", kBlurFile};
}

Size blur_reach(const Pass& pass) {
  if (pass.kernel != Kernel::kSeparable) return {pass.radius, pass.radius};
  return pass.prepares() ? Size{pass.radius, 0} : Size{0, pass.radius};
}

int tile_bytes(const Pass& pass, Size block) {
  if (pass.kernel == Kernel::kPadded) return bytes_of({block.width + 1, block.height});
  return pass.kernel == Kernel::kTiled ? bytes_of(with_halo(block, pass.radius)) : 0;
}

Launch teaching_launch(const Pass& pass, const Settings& settings, const GpuModel& gpu) {
  const Size pixels = pass.operation == Operation::kPool ? pass.out : pass.in;
  Launch launch = covering(settings.mapping == Mapping::kColumn ? pixels.transposed() : pixels,
                           settings.block, settings.block, tile_bytes(pass, settings.block));
  launch.mapping = settings.mapping;
  if (settings.resident > 0 && settings.resident < gpu.blocks_per_sm) {
    launch.shared_bytes =
        std::max(launch.shared_bytes, shared_bytes_to_cap(gpu, settings.resident));
  }
  launch.slice = slice_of(pass, launch, settings.resident, gpu);
  return launch;
}

std::optional<std::string> kernel_problem(const Settings& settings, const GpuModel& gpu) {
  if (auto problem = block_problem(settings.block)) return problem;
  if (settings.own || !settings.blur || settings.kernel(Stage::kBlur) != Kernel::kTiled) {
    return std::nullopt;
  }
  int most = settings.radius;
  while (bytes_of(with_halo(settings.block, most)) > gpu.shared_per_block) --most;
  if (most == settings.radius) return std::nullopt;
  const Size tile = with_halo(settings.block, settings.radius);
  return fmt::format(
      "the tiled blur would keep {}×{} pixels in {} KiB of shared memory, and a block may have {}: "
      "with {}×{} threads its radius can be at most {}",
      tile.width, tile.height, ceil_div(bytes_of(tile), 1024), gpu.shared_per_block >> 10,
      settings.block.width, settings.block.height, most);
}

Settings for_user_kernel(Settings settings) {
  settings.resize = settings.bc1 = false;
  settings.exposure = 0;
  settings.kernels.fill(Kernel::kNaive);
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
  if (kernel_problem(settings, gpu)) settings.kernel(Stage::kBlur) = Kernel::kTuned;
  return settings;
}

Settings for_study(Settings settings, Samples source) {
  if (settings.own) return settings;
  if (source != Samples::kBytes && settings.precision == Precision::kAuto) {
    settings.precision = Precision::kU8;
  }
  if (!settings.has_stages()) {
    if (settings.weights.principal) settings.weights = kGreyPresets[0].weights;
    const auto named = [&](Stage stage) {
      return settings.kernel(stage) != Kernel::kTuned &&
             settings.kernel(stage) != settings.kernel(Stage::kGrey);
    };
    settings.blur = named(Stage::kBlur);
    settings.transpose = named(Stage::kTranspose);
    settings.grey = !settings.blur && !settings.transpose;
  }
  return settings.teaches() ? settings : settings.untuned();
}

}  // namespace gridlens
