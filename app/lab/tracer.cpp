#include "app/lab/tracer.hpp"

#include "gpu/backends/sim/sim.hpp"

namespace gridlens {
namespace {

KernelStudy study_of(const Tracer& tracer, std::optional<WarpId> warp,
                     const std::stop_token& stop) {
  if (!tracer.kernel) throw Error("your kernel has not compiled");
  UserBackend backend(*tracer.kernel);
  backend.load(tracer.picture);
  KernelStudy study =
      backend.study({{tracer.pass.in}, {&tracer.pass, 1}}, warp, stop).value_or(KernelStudy{});
  if (!study.problem.empty()) throw Error("the kernel cannot be traced: " + study.problem);
  return study;
}

}  // namespace

void Tracer::each_access(const WarpId& warp, const std::function<void(const Access&)>& visit,
                         const std::stop_token& stop) const {
  if (!pass.runs_user_kernel()) {
    trace_warp(pass, warp, visit);
    return;
  }
  std::ranges::for_each(study_of(*this, warp, stop).accesses, visit);
}

WarpTrace Tracer::summarise(const WarpId& warp, i64 execution, const std::stop_token& stop) const {
  WarpTrace trace;
  each_access(warp, [&](const Access& access) { trace.add(access, execution); }, stop);
  return trace;
}

std::optional<Traffic> Tracer::traffic_of(const Plan& plan) const {
  if (std::ranges::count(plan.passes(), Kernel::kTuned, &Pass::kernel) > 0) return std::nullopt;
  Traffic all;
  try {
    for (const Pass& other : plan.passes()) all.add(Tracer{other, kernel, picture}.launch());
  } catch (const Error&) {
    return std::nullopt;
  }
  return all;
}

Traffic Tracer::launch(const std::stop_token& stop) const {
  return pass.runs_user_kernel() ? study_of(*this, {}, stop).traffic : trace_launch(pass);
}

}  // namespace gridlens
