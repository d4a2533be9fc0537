#include "gpu/core/plan.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>

#include "gpu/core/support/error.hpp"

namespace gridlens {

std::size_t Plan::main_pass(std::string_view name) const {
  const auto interest = [&](const Pass& pass) {
    const bool stencil =
        pass.filter != nullptr && pass.filter->kind == Filter::Kind::kStencil && !pass.prepares;
    return std::tuple(pass.name() == name, pass.teaching(), stencil, pass.transposes, pass.featured,
                      pass.filter != nullptr);
  };
  return static_cast<std::size_t>(std::ranges::max_element(passes(), {}, interest) -
                                  passes().begin());
}

std::size_t Plan::teaching_pass(std::string_view name) const {
  const std::size_t index = main_pass(name);
  const Pass& found = passes_.at(index);
  if (found.teaching() && (name.empty() || name == found.name())) return index;
  std::vector<const char*> names;
  for (const Pass& pass : passes()) {
    if (pass.teaching()) names.push_back(pass.name());
  }
  if (names.empty()) {
    throw UsageError("no pass has a teaching kernel: those work at --precision u8");
  }
  throw UsageError(fmt::format("'{}' is not one of the passes with a teaching kernel: {}", name,
                               fmt::join(names, ", ")));
}

std::optional<std::size_t> Plan::featured_pass() const {
  const std::size_t index = main_pass({});
  return passes_[index].featured ? std::optional(index) : std::nullopt;
}

bool Plan::timed_together(std::size_t one, std::size_t other) const {
  const int step = passes_[one].step;
  const auto features = [&](const Pass& pass) { return pass.step == step && pass.featured; };
  return one == other || (passes_[other].step == step && std::ranges::none_of(passes(), features));
}

std::size_t Plan::block_bytes() const {
  const Pass& last = passes_.back();
  return last.filter != nullptr && last.filter->kind == Filter::Kind::kCodec ? last.sums_bytes : 0;
}

Samples Plan::result_samples() const {
  const Pass& last = passes_.back();
  if (!is_float(last.in_format) || !last.arguments.holds<Conversion>()) return Samples::kBytes;
  const auto& conversion = last.arguments.as<Conversion>();
  return conversion.encodes && !conversion.decodes ? Samples::kLight : Samples::kCodes;
}

Plan Plan::unrounded() const {
  Plan plan = *this;
  if (passes_.size() > 1 && is_float(source_format()) && result_samples() != Samples::kBytes) {
    plan.passes_.pop_back();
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
  for (const Pass& pass : passes().subspan(index + (passes_[index].gathers ? 1 : 0))) {
    placement = placement.then(pass.placement);
  }
  return placement;
}

bool Plan::all_tuned() const { return std::ranges::none_of(passes(), &Pass::teaching); }

bool Plan::sliced() const {
  return std::ranges::any_of(passes(), [](const Pass& p) { return p.launch.slices() > 1; });
}

}  // namespace gridlens
