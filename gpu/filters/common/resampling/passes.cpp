#include "gpu/filters/common/description.hpp"
#include "gpu/filters/common/resampling/layout.hpp"

namespace gridlens {
namespace {

constexpr const char* kFloatKernels = "gpu/filters/common/resampling/tuned.cu";

/// A tile is as wide as one round of inputs allows. A small result has too few tiles to keep a GPU
/// busy, so several blocks then share each.
void choose_tiles(Resampling& r, const GpuModel& gpu) {
  constexpr int kWarpsPerSm = 40;  // More than it holds, which evens the blocks out.
  constexpr int kLeastSteps =
      6;  // Down a slice, or adding its sums to the totals would cost more than making them.
  const auto band = [&](int outputs) { return r.columns.most_taps(outputs) + kQuad - 1; };
  r.tile_width = kTensorWarps * kProductSide;
  while (r.tile_width > kProductSide && band(r.tile_width) + kProductSide > kRoundColumns) {
    r.tile_width -= kProductSide;
  }
  r.warps =
      std::max(r.tile_width / kProductSide, ceil_div(band(r.tile_width) + kProductSide, kWarpSize));
  if (r.tile_width > kProductSide && r.columns.to > kProductSide) return;
  r.tile_width = kProductSide;
  const int rounds = ceil_div(band(kProductSide), kRoundColumns);
  r.warps = ceil_div(band(kProductSide), rounds * kWarpSize);
  const auto wanted = static_cast<int>(i64{kWarpsPerSm} * gpu.sms / r.warps /
                                       tiles_over(r.to(), {kProductSide, kProductSide}).area());
  const int across = std::clamp(wanted, 1, rounds);
  r.slices = {across, std::max(std::min(wanted / across, r.rows.most_taps(kProductSide) /
                                                             kProductSide / kLeastSteps),
                               1)};
}

/// For a grid that lies on no picture of the window's: it is drawn spread over the pass's input.
Launch spread_over(Size picture, Launch launch) {
  launch.tile = tiles_over(picture, launch.grid);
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
    if (stage_.on_tensor_cores && stage_.reads_small) {
      const int weight_bytes = (kEnlargedTile.width + kEnlargedTile.height) * kProductSide *
                               static_cast<int>(sizeof(u16));
      add_result(Resampling::Part::kAll,
                 {"enlarge_small", "gpu/filters/common/resampling/enlarge.cuh"},
                 covering(stage_.to(), kEnlargedTile, {kWarpSize, kTensorWarps}, weight_bytes));
      return;
    }
    const ResamplingLayout layout(stage_);
    add_preparation("weights", Resampling::Part::kWeights, {"tabulate_weights", kFloatKernels},
                    covering({layout.columns.threads() + layout.rows.threads(), 1},
                             {kWeightThreads, 1}, {kWeightThreads, 1}));
    if (stage_.on_tensor_cores) {
      const int halfway_bytes =
          sum_planes(Format::kRgba, last_->opaque) * kProductSide *
          static_cast<int>((kHalfwayPitch * sizeof(u16)) + (kProductSide * sizeof(float)));
      Launch launch = covering(stage_.to(), {stage_.tile_width, kProductSide},
                               {kWarpSize, stage_.warps}, halfway_bytes);
      launch.grid = launch.slice = {launch.grid.width * stage_.slices.width,
                                    launch.grid.height * stage_.slices.height};
      if (stage_.slices.area() > 1) launch = spread_over(stage_.to(), launch);
      add_result(Resampling::Part::kAll,
                 {"resample_tuned", "gpu/filters/common/resampling/shrink.cuh"}, launch);
    } else {
      add_preparation("first axis", Resampling::Part::kFirstAxis, {"resample", kFloatKernels},
                      float_launch(layout.halfway));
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
    add(pass, part, source, spread_over(pass.in, launch));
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
  // Halves are exact enough for the nearest code only.
  const bool on_tensor_cores =
      planner.tunes_for_gpu() && !is_float(pass.in_format) && pass.rounding == Rounding::kNearest;
  boost::container::static_vector<Resampling, 2> planned(stages.begin(), stages.end());
  std::size_t sums_bytes = 0;
  for (Resampling& stage : planned) {
    if (stages.size() > 1) {
      stage.small_bytes = padded_bytes(
          stages.front().to(), on_tensor_cores ? bytes_per_pixel(Format::kHalf) : sizeof(Colour));
    }
    stage.on_tensor_cores = on_tensor_cores;
    if (on_tensor_cores && stage.reads_small) continue;
    if (on_tensor_cores) choose_tiles(stage, *planner.gpu());
    sums_bytes = std::max(
        sums_bytes, planner.tunes_for_gpu() ? ResamplingLayout(stage).bytes : stage.small_bytes);
  }
  for (const Resampling& stage : planned) {
    const StagePlanner passes(pass, stage, sums_bytes, planner);
    planner.tunes_for_gpu() ? passes.add_for_gpu() : passes.add_for_cpu();
  }
}

}  // namespace gridlens
