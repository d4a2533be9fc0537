#include "gpu/core/planner.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <cmath>

#include "gpu/core/support/error.hpp"
#include "gpu/core/support/parse.hpp"
#include "gpu/core/teaching.hpp"
#include "gpu/core/tiles.hpp"
#include "gpu/core/user_kernel/user_grid.hpp"

namespace gridlens {
namespace {

constexpr const char* kCommonKernels = "gpu/filters/common/tuned.cu";

const char* conversion_name(Format to, const Conversion& conversion) {
  if (conversion.encodes) return "encode";
  if (conversion.decodes) return "decode";
  if (to == Format::kRgba) return "to u8";
  return to == Format::kHalf ? "to f16" : "to f32";
}

Remap remap_of(const Operation& operation, const Placement& placement) {
  const Point first = placement.to_source({0.5, 0.5});
  const Point next = placement.to_source({1.5, 1.5});
  Remap remap{{static_cast<int>(first.x), static_cast<int>(first.y)},
              {static_cast<int>(next.x - first.x), static_cast<int>(next.y - first.y)},
              placement.transposed};
  std::ranges::copy(operation.curves, remap.curves.begin());
  remap.curve_count = static_cast<int>(operation.curves.size());
  return remap;
}

}  // namespace

Planner::Planner(const Settings& settings, const ImageInfo& image, const GpuModel* gpu)
    : settings_(&settings),
      image_(image),
      gpu_(gpu),
      working_(settings.format(image.samples)),
      size_(image.size),
      format_(is_float(working_) && image.samples != Samples::kBytes ? Format::kFloat
                                                                     : Format::kRgba),
      light_(is_float(format_) && image.samples == Samples::kLight) {}

Plan Planner::plan(const Settings& settings, const ImageInfo& image, const GpuModel* gpu,
                   bool simulated) {
  if (const auto problem = settings.steps.size_problem(image.size)) throw Error(*problem);
  Planner planner(settings, image, gpu);
  planner.simulated_ = simulated;
  Operations operations = planner.operations();
  fuse(operations, is_float(planner.working_));
  if (planner.stays_in_bytes(operations)) {
    planner.working_ = Format::kRgba;
    planner.light_ = true;
  }
  planner.enter_working_format();
  for (const Operation& operation : operations) planner.lower(operation);
  if (is_float(planner.format_)) planner.round_to_bytes();
  if (planner.passes_.empty()) {
    Pass copy = planner.begin_pass("copy");
    copy.opaque = image.opaque;
    planner.add_point_pass(copy);
  }
  planner.assign_slots();
  return {image, {planner.passes_.data(), planner.passes_.size()}};
}

Operations Planner::operations() const {
  Operations all;
  PlanContext context{image_.opaque, is_float(working_), gpu_ != nullptr};
  int number = -1;
  for (const Group& group : settings_->steps.groups()) {
    if (const auto problem = group.region_problem()) throw UsageError(*problem);
    const std::size_t first = all.size();
    for (const Step& step : group.steps) {
      const Filter& filter = *step.filter;
      const Kernel kernel = step.teachable() ? settings_->kernel(filter) : Kernel::kTuned;
      if (!step.active()) continue;
      ++number;
      if (step.traits().idle_if_opaque && context.opaque && kernel == Kernel::kTuned) continue;
      const Fusion fusion = filter.fusion(step, context);
      const bool begins_region = group.region && all.size() == first;
      all.push_back({&step,
                     &group,
                     number,
                     kernel,
                     context.opaque,
                     begins_region,
                     fusion,
                     fusion.point.value_or(PointOp{}),
                     fusion.is_transpose,
                     false,
                     {filter.name}});
      if (filter.kind == Filter::Kind::kCodec && !group.region) context.opaque = true;
    }
    if (group.region && all.size() > first) all.push_back({.group = &group});
  }
  return all;
}

bool Planner::stays_in_bytes(const Operations& operations) const {
  return settings_->linear && settings_->precision == Precision::kAuto &&
         format_ == Format::kRgba && settings_->rounding == Rounding::kNearest && tunes_for_gpu() &&
         operations.size() == 1 && operations.front().fusion.takes_light;
}

Pass Planner::begin_pass(std::string_view name) const {
  Pass pass;
  pass.rename(name);
  pass.in = pass.out = size_;
  pass.in_format = format_;
  pass.out_format = is_float(format_) ? format_ : Format::kRgba;
  if (is_float(working_) && image_.huge) pass.gain = 0x1p-20F;
  pass.rounding = settings_->rounding;
  pass.light = light_;
  return pass;
}

void Planner::lower(const Operation& operation) {
  const Step* const step = operation.step;
  const bool codec = step != nullptr && step->filter->kind == Filter::Kind::kCodec;
  if (!codec || operation.begins_region) enter_working_format();
  if (operation.begins_region) region_start_ = passes_.size();
  if (step == nullptr) {
    end_region(operation.group->region.value_or(Region{}));
    return;
  }
  if (codec && is_float(format_)) round_to_bytes();

  fmt::memory_buffer name;
  fmt::format_to(std::back_inserter(name), "{}", fmt::join(operation.names, " + "));
  Pass pass = begin_pass({name.data(), name.size()});
  pass.filter = pass.kernels = step->filter;
  pass.step = operation.number;
  pass.kernel = operation.kernel;
  pass.opaque = operation.opaque;
  if (step->filter->uses_border) pass.border = operation.group->border;
  pass.point = operation.point;
  pass.transposes = operation.transposes;
  if (operation.writes_one_channel) {
    pass.out_format = pass.opaque ? Format::kGrey : Format::kGreyAlpha;
  }
  Geometry geometry = step->geometry(size_);
  for (const Step* const follower : operation.followers) {
    geometry = geometry.then(follower->geometry(geometry.size));
  }
  if (operation.fusion.only_moves || operation.fusion.curve) {
    pass.arguments = remap_of(operation, geometry.placement);
  }
  const bool fused_transpose = operation.transposes && !operation.fusion.is_transpose;
  pass.out = fused_transpose ? geometry.size.transposed() : geometry.size;
  pass.placement = geometry.placement.then({fused_transpose});
  step->filter->add_passes(*step, pass, *this);
}

void Planner::end_region(const Region& region) {
  // What is moved inside a region leaves the picture as a whole where it is.
  for (std::size_t i = region_start_; i < passes_.size(); ++i) passes_[i].placement = {};
  Pass pass = begin_pass("region");
  pass.arguments = region;
  pass.held_slot = static_cast<Slot>(region_start_);  // A pass's index, until assign_slots.
  pass.source = {"keep_outside", kCommonKernels};
  pass.launch = float_launch(size_);
  add(pass);
}

void Planner::convert(Format to, const Conversion& conversion) {
  Pass pass = begin_pass(conversion_name(to, conversion));
  pass.out_format = to;
  pass.arguments = conversion;
  pass.source = {"convert", kCommonKernels};
  pass.launch = float_launch(size_);
  add(pass);
}

void Planner::enter_working_format() {
  if (!is_float(working_)) return;
  const bool decodes = !light_ && (settings_->linear || image_.samples == Samples::kLight);
  if (decodes || format_ != working_) convert(working_, {decodes});
  light_ = light_ || decodes;
}

void Planner::round_to_bytes() {
  convert(Format::kRgba, {.encodes = light_});
  light_ = false;
}

Launch Planner::teaching_launch(const Pass& pass) const {
  return gridlens::teaching_launch(pass, *settings_, *gpu_);
}

void Planner::add(Pass pass) {
  if (gpu_ == nullptr) {
    pass.launch = {};
  } else if (pass.teaching() && pass.launch == Launch{}) {
    pass.launch = teaching_launch(pass);
  }
  const auto taken = [&] { return std::ranges::count(passes_, pass.label, &Pass::label) > 0; };
  const auto plain = pass.label;
  for (int repeat = 2; taken(); ++repeat) {
    fmt::format_to_n(pass.label.data(), pass.label.size() - 1, "{} {}", plain.data(), repeat);
  }
  if (!pass.prepares) {
    size_ = pass.out;
    format_ = pass.out_format;
  }
  passes_.push_back(pass);
}

void Planner::add_point_pass(Pass pass) {
  const bool floats = is_float(pass.in_format);
  pass.kernels = nullptr;
  pass.source = {floats ? "point_floats" : "point_tuned", kCommonKernels};
  pass.launch = floats ? float_launch(pass.in) : quad_launch(pass.in);
  add(pass);
}

void Planner::add_remap_pass(Pass pass) {
  constexpr int kTableBytes = sizeof(float) * 3 * 256;
  const auto& remap = pass.arguments.as<Remap>();
  const int table = remap.curve_count > 0 ? kTableBytes : 0;
  pass.kernels = nullptr;
  pass.gathers = true;
  pass.source = {"remap_tuned", "gpu/filters/common/remap/tuned.cu"};
  if (is_float(pass.in_format)) {
    pass.source.function = "remap_floats";
    pass.launch = float_launch(pass.out);
  } else {
    pass.launch = remap.transposed ? turning_launch(pass.out, sizeof(Rgba)) : quad_launch(pass.out);
    pass.launch.shared_bytes += table;
  }
  add(pass);
}

/// Passes write buffers 0 and 1 by turns. A picture that is held for the end of a region goes into
/// 2 or 3, by turns as well, since the end of one region may be the start of the next.
void Planner::assign_slots() {
  Slot next = 0;
  Slot next_held = 2;
  Slot region_start = 0;  // The first pass of the region that is being walked through, if any.
  for (std::size_t i = passes_.size(); i-- > 0;) {
    Pass& pass = passes_[i];
    if (pass.prepares) continue;
    if (std::cmp_less(i, region_start)) {
      pass.out_slot = std::exchange(next_held, 5 - next_held);
      region_start = 0;
    } else {
      pass.out_slot = std::exchange(next, 1 - next);
    }
    if (pass.arguments.holds<Region>()) region_start = pass.held_slot;
  }
  Slot current = kSourceSlot;
  for (Pass& pass : passes_) {
    pass.in_slot = current;
    if (pass.arguments.holds<Region>()) {
      pass.held_slot = passes_[static_cast<std::size_t>(pass.held_slot)].in_slot;
    }
    if (!pass.prepares) current = pass.out_slot;
  }
}

Pass preparation_for(Pass pass, std::string_view name) {
  pass.rename(name);
  pass.prepares = true;
  pass.out = pass.in;
  pass.out_format = pass.in_format;
  pass.transposes = false;
  pass.placement = {};
  return pass;
}

Plan plan_for_gpu(const Settings& settings, const ImageInfo& image, const GpuModel& gpu,
                  bool simulated) {
  if (settings.own) return plan_for_user_kernel(settings, image, {});
  // The teaching kernels work on bytes.
  const Settings usable = is_float(settings.format(image.samples)) ? settings.tuned() : settings;
  if (const auto problem = kernel_problem(usable, gpu)) throw UsageError(*problem);
  return Planner::plan(usable, image, &gpu, simulated);
}

Plan plan_for_user_kernel(const Settings& settings, const ImageInfo& image, const UserGrid& grid) {
  if (const auto problem = block_problem(settings.block)) throw UsageError(*problem);
  const Steps steps = grid.array == ArrayTask::kNone ? for_user_kernel(settings).steps : Steps{};
  if (const auto problem = steps.size_problem(image.size)) throw Error(*problem);
  const Geometry geometry = steps.geometry(image.size);
  const Step* const sized =
      steps.find_if([](const Step& step) { return step.traits().user_radius.has_value(); });
  Pass pass;
  pass.rename(kUserKernel);
  pass.kernel = Kernel::kNaive;
  pass.in = image.size;
  pass.out = geometry.size;
  pass.placement = geometry.placement;
  pass.arguments = UserArguments{sized != nullptr ? sized->traits().user_radius.value_or(0) : 0};
  pass.launch = user_launch(grid, image.size, settings.block);
  return {image, {&pass, 1}};
}

Plan plan_for_cpu(const Settings& settings, const ImageInfo& image) {
  return Planner::plan(settings.tuned(), image, nullptr);
}

void check_pass_name(std::string_view name) {
  std::vector<const char*> parts;
  for (const Filter* const filter : all_filters()) {
    parts.push_back(filter->name);
    parts.insert(parts.end(), filter->pass_names.begin(), filter->pass_names.end());
  }
  parts.insert(parts.end(), {"copy", "region", "decode", "encode", "to f16", "to f32", "to u8"});
  const std::size_t last_word = name.rfind(' ') + 1;
  const bool numbered =
      last_word > 0 && name.find_first_not_of("0123456789", last_word) == std::string_view::npos;
  for (const std::string& part : split(numbered ? name.substr(0, last_word) : name, "+")) {
    parse_choice(part, parts);
  }
}

}  // namespace gridlens
