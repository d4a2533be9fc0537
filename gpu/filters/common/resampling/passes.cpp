#include "gpu/filters/common/description.hpp"
#include "gpu/filters/common/resampling/layout.hpp"

namespace gridlens {
namespace {

constexpr const char* kFloatKernels = "gpu/filters/common/resampling/tuned.cu";

/// A small result has too few tiles to keep a GPU busy, so several warps then share each.
Size slices_for(const Resampling& r, const GpuModel& gpu) {
  const int kWarpsPerSm = std::getenv("T_WARPS") ? std::atoi(std::getenv("T_WARPS")) : 12;
  constexpr int kLeastSteps =
      4;  // Down a slice, or adding its sums to the total would cost more than making them.
  const auto wanted =
      static_cast<int>(i64{kWarpsPerSm} * gpu.sms / tiles_over(r.to(), kWarpTile).area());
  const int steps = r.rows.most_taps(kWarpTile.height) / kWarpTile.height;
  if (wanted < 2 || steps < kLeastSteps) return {1, 1};
  const int across =
      std::min(wanted, ceil_div(r.columns.most_taps(kWarpTile.width), kWarpTile.width));
  return {across, std::clamp(wanted / across, 1, steps / kLeastSteps)};
}

/// For a grid that lies on no picture of the window's: it is drawn spread over the pass's input.
Launch spread_over(Size picture, Size grid, Size block) {
  Launch launch = covering(grid, {1, 1}, block);
  launch.tile = tiles_over(picture, grid);
  launch.domain = picture;
  return launch;
}

class StagePlanner {
 public:
  StagePlanner(const Pass& last, const Resampling& stage, std::size_t sums_bytes, Planner& planner)
      : last_(&last), stage_(stage), sums_bytes_(sums_bytes), planner_(&planner) {}

  void add_for_cpu() const {
    add_result(Resampling::Part::kAll, {"resample", kFloatKernels}, float_launch(stage_.to()));
  }

  void add_for_gpu() const {
    const int outputs = stage_.columns.to + stage_.rows.to;
    add_preparation("weights", Resampling::Part::kWeights, {"tabulate_weights", kFloatKernels},
                    covering({outputs, 1}, {kWeightWarps, 1}, {kWarpSize, kWeightWarps}));
    if (stage_.on_tensor_cores) {
      const Size tiles = tiles_over(stage_.to(), kWarpTile);
      const Size warps{tiles.width * stage_.slices.width, tiles.height * stage_.slices.height};
      Launch launch = covering(stage_.to(), {kWarpTile.width, kWarpTile.height * kTileWarps},
                               {kWarpSize, kTileWarps});
      if (warps != tiles)
        launch = spread_over(stage_.to(), tiles_over(warps, {1, kTileWarps}), launch.block);
      add_result(Resampling::Part::kAll,
                 {"resample_tuned", "gpu/filters/common/resampling/tensor_kernel.cuh"}, launch);
    } else {
      add_preparation("first axis", Resampling::Part::kFirstAxis, {"resample", kFloatKernels},
                      float_launch(ResamplingLayout(stage_).halfway));
      add_result(Resampling::Part::kSecondAxis, {"resample", kFloatKernels},
                 float_launch(stage_.to()));
    }
  }

 private:
  void add(Pass pass, Resampling::Part part, KernelSource source, const Launch& launch) const {
    Resampling arguments = stage_;
    arguments.part = part;
    pass.arguments = arguments;
    pass.kernels = nullptr;
    pass.source = source;
    pass.launch = launch;
    planner_->add(pass);
  }

  void add_preparation(const char* name, Resampling::Part part, KernelSource source,
                       const Launch& launch) const {
    Pass pass = preparation_for(*last_, name);
    pass.out = stage_.to();
    pass.gathers = false;
    pass.sums_bytes = sums_bytes_;
    add(pass, part, source, spread_over(pass.in, launch.grid, launch.block));
  }

  void add_result(Resampling::Part part, KernelSource source, const Launch& launch) const {
    stage_.writes_small ? add_preparation("shrink", part, source, launch)
                        : add(*last_, part, source, launch);
  }

  const Pass* last_;
  Resampling stage_;
  std::size_t sums_bytes_;
  Planner* planner_;
};

}  // namespace

void add_resampling(Pass pass, std::span<const Resampling> stages, Planner& planner) {
  pass.gathers = true;
  // Halves are exact enough for the nearest code, but not for a sharpening that magnifies their
  // error.
  const bool on_tensor_cores = planner.tunes_for_gpu() && !is_float(pass.in_format) &&
                               pass.rounding == Rounding::kNearest && stages.back().sharpening == 0;
  boost::container::static_vector<Resampling, 2> planned(stages.begin(), stages.end());
  std::size_t sums_bytes = 0;
  for (Resampling& stage : planned) {
    if (stages.size() > 1)
      stage.small_bytes = padded_bytes(
          stages.front().to(), on_tensor_cores ? bytes_per_pixel(Format::kHalf) : sizeof(Colour));
    stage.on_tensor_cores = on_tensor_cores;
    if (on_tensor_cores) stage.slices = slices_for(stage, *planner.gpu());
    sums_bytes = std::max(
        sums_bytes, planner.tunes_for_gpu() ? ResamplingLayout(stage).bytes : stage.small_bytes);
  }
  for (const Resampling& stage : planned) {
    const StagePlanner passes(pass, stage, sums_bytes, planner);
    planner.tunes_for_gpu() ? passes.add_for_gpu() : passes.add_for_cpu();
  }
}

}  // namespace gridlens
