#include "app/lab/tracer.hpp"

#include "app/backends.hpp"
#include "gpu/backends/sim/sim.hpp"

namespace gridlens {
namespace {

KernelStudy study_of(const Tracer& tracer, std::optional<WarpId> warp,
                     const std::stop_token& stop) {
  if (!tracer.kernel) throw Error("your kernel has not compiled");
  UserBackend backend(*tracer.kernel);
  backend.load(tracer.picture);
  KernelStudy study = backend.study(tracer.plan, warp, stop).value_or(KernelStudy{});
  if (!study.problem.empty()) throw Error("the kernel cannot be traced: " + study.problem);
  return study;
}

/// What the steps before the pass's own make of the picture.
std::shared_ptr<const Image> input_of(const Tracer& tracer) {
  Settings earlier{tracer.steps, tracer.pass().rounding, Precision::kU8};
  int number = 0;
  earlier.steps.edit_each([&](Step& step) { step.on = number++ < tracer.pass().step; });
  if (!earlier.filters()) return tracer.picture;
  return std::make_shared<const Image>(
      Filterer(BackendChoice::kCpu).filter(tracer.picture, earlier).product.image);
}

/// Its input is made only if values count, as that takes time.
TracedPass traced_pass(const Tracer& tracer, bool shows_values, const std::stop_token& stop) {
  const Pass& pass = tracer.pass();
  TracedPass traced{.pass = pass, .stop = stop};
  if (!(shows_values || pass.data_dependent) || !tracer.picture ||
      tracer.picture->size() != tracer.plan.source().size) {
    return traced;
  }
  traced.input = input_of(tracer);
  if (!pass.data_dependent && !pass.prepares) return traced;
  std::ranges::copy_if(tracer.plan.passes().first(tracer.index), std::back_inserter(traced.earlier),
                       [&](const Pass& other) { return other.step == pass.step; });
  return traced;
}

}  // namespace

void Tracer::each_access(const WarpId& warp, const std::function<void(const Access&)>& visit,
                         const std::stop_token& stop) const {
  if (!pass().runs_user_kernel()) {
    trace_warp(traced_pass(*this, false, stop), warp, visit);
    return;
  }
  std::ranges::for_each(study_of(*this, warp, stop).accesses, visit);
}

WarpTrace Tracer::summarise(const WarpId& warp, i64 execution, const std::stop_token& stop) const {
  WarpTrace trace;
  each_access(warp, [&](const Access& access) { trace.add(access, execution); }, stop);
  return trace;
}

Traffic Tracer::launch(const std::stop_token& stop) const {
  return pass().runs_user_kernel() ? study_of(*this, {}, stop).traffic
                                   : trace_launch(traced_pass(*this, false, stop));
}

BlockStages Tracer::stages(Index block, const std::stop_token& stop) const {
  return pass().runs_user_kernel() ? study_of(*this, WarpId{block}, stop).block
                                   : trace_block(traced_pass(*this, true, stop), block);
}

std::optional<Traffic> Tracer::whole_plan(const std::stop_token& stop) const {
  if (std::ranges::count(plan.passes(), Kernel::kTuned, &Pass::kernel) > 0) return std::nullopt;
  Traffic all;
  Tracer one = *this;
  try {
    for (one.index = 0; one.index < plan.passes().size(); ++one.index) all.add(one.launch(stop));
  } catch (const Error&) {
    return std::nullopt;
  }
  return all;
}

}  // namespace gridlens
