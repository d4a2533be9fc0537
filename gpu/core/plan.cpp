#include "gpu/core/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "gpu/core/ladders.hpp"
#include "gpu/core/pixels/bc1_block.hpp"
#include "gpu/core/shapes.hpp"
#include "gpu/core/support/error.hpp"

namespace gridlens {
namespace {

/// Walks the chain in order. At 8 bits, a tuned stage that needs no neighbours (channels, grey) is
/// held back and rides on the next tuned pass; and a tuned transpose, which commutes with blur and
/// pool, rides on the first pass that can take it. Floats have tuned kernels only.
class Fuser {
 public:
  Fuser(const Settings& settings, const ImageInfo& image, bool for_gpu)
      : floats_(is_float(settings.format(image.samples))),
        settings_(floats_ ? settings.tuned() : settings),
        size_(image.size),
        opaque_(image.opaque),
        for_gpu_(for_gpu),
        transpose_owed_(settings.transpose),
        plan_(image) {}

  Plan fuse() {
    if (floats_) enter_floats();
    if (settings_.drops_channels()) add_channels();
    if (settings_.grey) settings_.principal() ? add_principal_grey() : add_grey();
    if (settings_.samples()) add_sample();
    if (blurs()) floats_ ? add_float_blur() : add_blur();
    if (pools()) add_pool();
    if (transpose_owed_) add_transpose();
    flush();
    if (settings_.bc1) add_bc1();
    if (is_float(format_) || settings_.exposure != 0) round_to_bytes(settings_.exposure);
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
    pass.out_format = is_float(format_) ? format_ : Format::kRgba;
    pass.opaque = opaque_;
    if (floats_ && plan_.source().huge) pass.gain = 0x1p-20F;
    pass.rounding = settings_.rounding;
    pass.transposes = operation == Operation::kTranspose;
    pass.point = std::exchange(held_, {});
    return pass;
  }

  Pass start(Operation operation, Stage stage) {
    if (!tuned(stage) || floats_) flush();
    return start(operation, settings_.kernel(stage));
  }

  void emit(Pass pass) {
    if (pass.operation == Operation::kSample) size_ = settings_.sampled_size(size_);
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

  void convert(Format to, const Conversion& conversion) {
    Pass pass = start(Operation::kConvert, Kernel::kTuned);
    pass.out_format = to;
    pass.conversion = conversion;
    emit(pass);
  }

  void enter_floats() {
    const Samples source = plan_.source().samples;
    const bool decodes = settings_.linear && source != Samples::kLight;
    light_ = decodes || source == Samples::kLight;
    if (source != Samples::kBytes) format_ = Format::kFloat;
    if (decodes || format_ != settings_.format(source)) {
      convert(settings_.format(source), {decodes});
    }
  }

  void round_to_bytes(float exposure) {
    const bool exposes = exposure != 0;
    convert(Format::kRgba, {exposes && !light_, std::exp2(exposure), exposes || light_});
    light_ = false;
  }

  void add_channels() {
    for (u32 c = 0; c < 3; ++c) {
      if (!settings_.channels[c]) held_.mask &= ~(0xFFU << (8 * c));
    }
    if (!tuned(Stage::kChannels)) emit(start(Operation::kPoint, Kernel::kNaive));
  }

  void add_grey() {
    if (!tuned(Stage::kGrey)) flush();
    const auto& [rgb, mean, principal] = settings_.weights;
    held_ = mean ? PointOp{held_.mask, true, 1, 1, 1, 1.F / 3}
                 : PointOp{held_.mask, true, rgb[0], rgb[1], rgb[2], 1};
    if (!tuned(Stage::kGrey)) emit(start(Operation::kPoint, Kernel::kNaive));
  }

  void add_principal_grey() {
    Pass grey = start(Operation::kPoint, Kernel::kTuned);
    Pass moments = grey;
    moments.operation = Operation::kMoments;
    emit(moments);
    grey.point.grey = grey.point.principal = true;
    emit(grey);
  }

  void add_sample() {
    flush();
    Pass pass = start(Operation::kSample, Kernel::kTuned);
    const Border border = settings_.border;
    pass.border = border == Border::kShrink || border == Border::kKeep ? Border::kClamp : border;
    pass.sampler = settings_.sampler;
    pass.shift = settings_.shift;
    emit(pass);
  }

  void emit_blur(Pass blur, bool in_two_passes) {
    blur.radius = settings_.radius;
    blur.border = settings_.border;
    if (in_two_passes) {
      Pass rows = blur;
      rows.operation = Operation::kRowSums;
      emit(rows);
    }
    emit(blur);
  }

  void add_float_blur() { emit_blur(start(Operation::kBlur, Stage::kBlur), for_gpu_); }

  void add_blur() {
    const bool may_transpose = transpose_owed_ && tuned(Stage::kTranspose) && tuned(Stage::kBlur);
    const bool takes_grey = for_gpu_ && opaque_ && settings_.radius <= kMaxGreyBlurRadius;
    if (held_.grey && tuned(Stage::kBlur) && !takes_grey) {
      Pass grey = start(may_transpose ? Operation::kTranspose : Operation::kPoint, Kernel::kTuned);
      grey.out_format = opaque_ ? Format::kGrey : Format::kGreyAlpha;
      emit(grey);
    }
    Pass blur = start(Operation::kBlur, Stage::kBlur);
    blur.transposes = may_transpose && transpose_owed_ && for_gpu_ && (blur.point.grey || !pools());
    emit_blur(blur, blur.kernel == Kernel::kSeparable);
  }

  void add_pool() {
    Pass pool = start(Operation::kPool, Stage::kPool);
    pool.cell = settings_.cell;
    emit(pool);
  }

  void add_transpose() { emit(start(Operation::kTranspose, Stage::kTranspose)); }

  void add_bc1() {
    if (floats_) round_to_bytes(0);
    emit(start(Operation::kBc1, Kernel::kTuned));
  }

  bool floats_;
  bool light_ = false;
  Settings settings_;
  Size size_;
  bool opaque_;
  bool for_gpu_;  ///< The CPU's blur takes no other stage with it but the channels.
  bool transpose_owed_;
  Format format_ = Format::kRgba;
  PointOp held_;
  Plan plan_;
};

const char* conversion_name(const Pass& pass) {
  if (pass.conversion.gain != 1) return "exposure";
  if (pass.conversion.encodes) return "encode";
  if (pass.conversion.decodes) return "decode";
  if (pass.out_format == Format::kRgba) return "to u8";
  return pass.out_format == Format::kHalf ? "to f16" : "to f32";
}

Plan user_plan(const Settings& settings, const ImageInfo& image) {
  if (const auto problem = block_problem(settings.block)) throw UsageError(*problem);
  Pass pass;
  pass.operation = Operation::kOwn;
  pass.kernel = Kernel::kNaive;
  pass.in = image.size;
  pass.out = for_user_kernel(settings).result_size(image.size);
  pass.cell = settings.pool ? settings.cell : 1;
  pass.radius = settings.blur ? settings.radius : 0;
  if (settings.pool && !settings.blur) pass.radius = settings.cell;
  pass.transposes = settings.transpose;
  pass.launch = covering(image.size, settings.block, settings.block, 0);
  Plan plan(image);
  plan.add(pass);
  return plan;
}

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
    case Operation::kOwn: return kUserKernel;
    case Operation::kRowSums: return "row sums";
    case Operation::kConvert: return conversion_name(*this);
    case Operation::kMoments: return "moments";
    case Operation::kSample: return "sample";
    case Operation::kBc1: return "bc1";
    case Operation::kBandSums: break;
  }
  return "band sums";
}

std::size_t Pass::sums_bytes() const {
  if (operation == Operation::kRowSums) return padded_bytes(in, kRowSumBytes);
  return operation == Operation::kBc1
             ? sizeof(Bc1Block) * static_cast<std::size_t>(bc1_blocks(in).area())
             : 0;
}

Stage Pass::stage() const {
  switch (operation) {
    case Operation::kPoint: return point.grey ? Stage::kGrey : Stage::kChannels;
    case Operation::kTranspose: return Stage::kTranspose;
    case Operation::kPool: return Stage::kPool;
    case Operation::kMoments: return Stage::kGrey;
    default: return operation >= Operation::kOwn ? Stage::kOther : Stage::kBlur;
  }
}

std::size_t Plan::main_pass(std::string_view name) const {
  const auto interest = [&](const Pass& pass) {
    return std::tuple(pass.name() == name, pass.kernel != Kernel::kTuned,
                      pass.operation == Operation::kBlur, pass.transposes,
                      pass.operation != Operation::kConvert);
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
  if (names.empty()) {
    throw UsageError("no pass has a teaching kernel: those work at --precision u8");
  }
  throw UsageError(fmt::format("'{}' is not one of the passes with a teaching kernel: {}", name,
                               fmt::join(names, ", ")));
}

Samples Plan::result_samples() const {
  const Pass& last = passes().back();
  if (!is_float(last.in_format)) return Samples::kBytes;
  return last.conversion.encodes && !last.conversion.decodes ? Samples::kLight : Samples::kCodes;
}

Plan Plan::unrounded() const {
  Plan plan = *this;
  if (count_ > 1 && is_float(source_format()) && result_samples() != Samples::kBytes) {
    plan.passes_[--plan.count_] = {};
  }
  return plan;
}

double Plan::gigabytes() const {
  const auto bytes = [](Size size, Format format) {
    return static_cast<double>(size.area()) * static_cast<double>(bytes_per_pixel(format));
  };
  return (bytes(source_.size, source_format()) + bytes(result_size(), passes().back().out_format)) /
         1e9;
}

Placement Plan::placement(std::size_t index) const {
  Placement placement{.transposed = passes_[index].launch.mapping == Mapping::kColumn};
  auto& [transposed, shift, shrink] = placement;
  for (std::size_t later = index + (passes_[index].gathers() ? 1 : 0); later < count_; ++later) {
    const Pass& pass = passes_[later];
    if (pass.operation == Operation::kSample) {  // No pass before it moves a pixel.
      shift = pass.shift;
      shrink = {1. * pass.in.width / pass.out.width, 1. * pass.in.height / pass.out.height};
    }
    for (double& factor : shrink) factor *= pass.cell;
    if (!pass.transposes) continue;
    transposed = !transposed;
    std::ranges::reverse(shift);
    std::ranges::reverse(shrink);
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
  if (settings.own) return user_plan(settings, image);
  const bool floats = is_float(settings.format(image.samples));
  if (const auto problem = kernel_problem(floats ? settings.tuned() : settings, gpu)) {
    throw UsageError(*problem);
  }
  const Plan fused = Fuser(settings, image, true).fuse();
  Plan plan(image);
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
