#include "gpu/core/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "gpu/core/error.hpp"
#include "gpu/core/ladders.hpp"
#include "gpu/core/shapes.hpp"

namespace gridlens {
namespace {

/// Walks the chain in order. A tuned stage that needs no neighbours (channels, grey) is held back
/// and rides on the next tuned pass. A tuned transpose commutes with every stage, so it rides on
/// the first pass that can take it.
class Fuser {
 public:
  Fuser(const Settings& settings, const ImageInfo& image, bool for_gpu)
      : settings_(settings),
        size_(image.size),
        opaque_(image.opaque),
        for_gpu_(for_gpu),
        transpose_owed_(settings.transpose) {}

  Plan fuse() {
    if (settings_.drops_channels()) add_channels();
    if (settings_.grey) add_grey();
    if (blurs()) add_blur();
    if (pools()) add_pool();
    if (transpose_owed_) add_transpose();
    flush();
    if (plan_.passes().empty()) emit(start(Operation::kPoint, Stage::kChannels));
    return plan_;
  }

 private:
  [[nodiscard]] bool tuned(Stage stage) const { return settings_.kernel(stage) == Kernel::kTuned; }

  // A window of one pixel still clears the colour under zero alpha.
  [[nodiscard]] bool blurs() const {
    return settings_.blur && (settings_.radius > 0 || !opaque_ || !tuned(Stage::kBlur));
  }
  [[nodiscard]] bool pools() const {
    return settings_.pool && (settings_.cell > 1 || !opaque_ || !tuned(Stage::kPool));
  }

  Pass start(Operation operation, Kernel kernel) {
    Pass pass;
    pass.operation = operation;
    pass.kernel = kernel;
    pass.in = size_;
    pass.in_format = format_;
    pass.opaque = opaque_;
    pass.rounding = settings_.rounding;
    pass.transposes = operation == Operation::kTranspose;
    pass.point = std::exchange(held_, {});
    return pass;
  }

  Pass start(Operation operation, Stage stage) {
    if (!tuned(stage)) flush();
    return start(operation, settings_.kernel(stage));
  }

  void emit(Pass pass) {
    size_ = tiles_over(size_, {pass.cell, pass.cell});
    if (pass.transposes) {
      size_ = size_.transposed();
      transpose_owed_ = false;
    }
    format_ = pass.out_format;
    pass.out = size_;
    plan_.add(pass);
  }

  void flush() {
    if (held_.changes_pixels()) emit(start(Operation::kPoint, Kernel::kTuned));
  }

  void add_channels() {
    for (u32 c = 0; c < 3; ++c) {
      if (!settings_.channels[c]) held_.mask &= ~(0xFFU << (8 * c));
    }
    if (!tuned(Stage::kChannels)) emit(start(Operation::kPoint, Kernel::kNaive));
  }

  void add_grey() {
    if (!tuned(Stage::kGrey)) flush();
    const auto& [rgb, mean] = settings_.weights;
    held_ = mean ? PointOp{held_.mask, true, 1, 1, 1, 1.F / 3}
                 : PointOp{held_.mask, true, rgb[0], rgb[1], rgb[2], 1};
    if (!tuned(Stage::kGrey)) emit(start(Operation::kPoint, Kernel::kNaive));
  }

  void add_blur() {
    const bool may_transpose = transpose_owed_ && tuned(Stage::kTranspose) && tuned(Stage::kBlur);
    const bool takes_grey = for_gpu_ && opaque_ && settings_.radius <= kMaxGreyBlurRadius;
    if (held_.grey && tuned(Stage::kBlur) && !takes_grey) {
      Pass grey = start(may_transpose ? Operation::kTranspose : Operation::kPoint, Kernel::kTuned);
      grey.out_format = opaque_ ? Format::kGrey : Format::kGreyAlpha;
      emit(grey);
    }
    Pass blur = start(Operation::kBlur, Stage::kBlur);
    blur.radius = settings_.radius;
    blur.border = settings_.border;
    blur.transposes = may_transpose && transpose_owed_ && for_gpu_ && (blur.point.grey || !pools());
    if (blur.kernel == Kernel::kSeparable) {
      Pass rows = blur;
      rows.operation = Operation::kRowSums;
      emit(rows);
    }
    emit(blur);
  }

  void add_pool() {
    Pass pool = start(Operation::kPool, Stage::kPool);
    pool.cell = settings_.cell;
    emit(pool);
  }

  void add_transpose() { emit(start(Operation::kTranspose, Stage::kTranspose)); }

  Settings settings_;
  Size size_;
  bool opaque_;
  bool for_gpu_;  ///< The CPU's blur takes no other stage with it but the channels.
  bool transpose_owed_;
  Format format_ = Format::kRgba;
  PointOp held_;
  Plan plan_;
};

}  // namespace

const char* Pass::name() const {
  using Names = std::array<const char*, 4>;
  const std::size_t held = (point.mask != ~0U ? 1U : 0U) + (point.grey ? 2U : 0U);
  switch (operation) {
    case Operation::kPoint: return Names{"copy", "channels", "grey", "channels + grey"}[held];
    case Operation::kTranspose:
      return Names{"transpose", "channels + transpose", "grey + transpose",
                   "channels + grey + transpose"}[held];
    case Operation::kPool:
      return Names{"pool", "channels + pool", "grey + pool", "channels + grey + pool"}[held];
    case Operation::kBlur:
      if (!transposes) {
        return Names{"blur", "channels + blur", "grey + blur", "channels + grey + blur"}[held];
      }
      return Names{"blur + transpose", "channels + blur + transpose", "grey + blur + transpose",
                   "channels + grey + blur + transpose"}[held];
    case Operation::kRowSums: return "row sums";
    case Operation::kBandSums: break;
  }
  return "band sums";
}

Stage Pass::stage() const {
  switch (operation) {
    case Operation::kPoint: return point.grey ? Stage::kGrey : Stage::kChannels;
    case Operation::kTranspose: return Stage::kTranspose;
    case Operation::kPool: return Stage::kPool;
    default: return Stage::kBlur;
  }
}

std::size_t Plan::main_pass(std::string_view name) const {
  const auto interest = [&](const Pass& pass) {
    return std::tuple(pass.name() == name, pass.kernel != Kernel::kTuned,
                      pass.operation == Operation::kBlur, pass.transposes);
  };
  return static_cast<std::size_t>(std::ranges::max_element(passes(), {}, interest) -
                                  passes().begin());
}

std::size_t Plan::teaching_pass(std::string_view name) const {
  const std::size_t index = main_pass(name);
  const Pass& found = passes_.at(index);
  if (found.kernel != Kernel::kTuned && (name.empty() || name == found.name())) return index;
  std::vector<const char*> names;
  for (const Pass& pass : passes()) {
    if (pass.kernel != Kernel::kTuned) names.push_back(pass.name());
  }
  if (names.empty()) throw UsageError("no pass has a teaching kernel");
  throw UsageError(fmt::format("'{}' is not one of the passes with a teaching kernel: {}", name,
                               fmt::join(names, ", ")));
}

Placement Plan::placement(std::size_t index) const {
  Placement placement{.transposed = passes_[index].launch.mapping == Mapping::kColumn};
  for (std::size_t later = index; later < count_; ++later) {
    const Pass& pass = passes_[later];
    placement.transposed = placement.transposed != pass.transposes;
    // A naive pool has a thread for each pixel of its output, which is small already.
    if (later != index || pass.kernel == Kernel::kTuned) placement.shrink *= pass.cell;
  }
  return placement;
}

bool Plan::all_tuned() const {
  return std::ranges::all_of(passes(), [](const Pass& p) { return p.kernel == Kernel::kTuned; });
}

bool Plan::sliced() const {
  return std::ranges::any_of(passes(), [](const Pass& p) { return p.launch.slices() > 1; });
}

Plan plan_for_gpu(const Settings& settings, const ImageInfo& image, const GpuModel& gpu) {
  if (const auto problem = kernel_problem(settings, gpu)) throw UsageError(*problem);
  const Plan fused = Fuser(settings, image, true).fuse();
  Plan plan;
  for (Pass pass : fused.passes()) {
    pass.launch = pass.kernel == Kernel::kTuned ? tuned_launch(pass, gpu)
                                                : teaching_launch(pass, settings, gpu);
    if (pass.launch.bands > 0) plan.add(band_sums_for(pass));
    plan.add(pass);
  }
  return plan;
}

Plan plan_for_cpu(const Settings& settings, const ImageInfo& image) {
  return Fuser(settings.tuned(), image, false).fuse();
}

}  // namespace gridlens
