#include "app/backends.hpp"

#include <fmt/core.h>

#include "gpu/backends/cpu/cpu.hpp"
#include "gpu/backends/cpu/runner.hpp"
#include "gpu/backends/cuda/cuda.hpp"
#include "gpu/backends/sim/sim.hpp"
#include "gpu/core/device_lease.hpp"
#include "gpu/core/support/error.hpp"
#include "gpu/filters/pool/pool.hpp"
#include "gpu/filters/resize/resize.hpp"

namespace gridlens {

ChosenBackend choose_backend(BackendChoice choice) {
  if (choice == BackendChoice::kCpu) return {make_cpu_backend(), "it was asked for"};
  if (choice == BackendChoice::kSim) return {make_sim_backend(), "it was asked for"};
  try {
    return {make_cuda_backend(), {}};
  } catch (const GpuError& error) {
    if (choice == BackendChoice::kAuto) return {make_cpu_backend(), error.what()};
    throw GpuError(fmt::format("CUDA cannot run: {}", error.what()));
  }
}

Filterer::Result Filterer::filter(const std::shared_ptr<const Image>& source,
                                  const Settings& settings) {
  Result result;
  const auto run_on = [&](Backend& backend) {
    std::optional<DeviceLease> lease;
    if (backend.device().gpu) lease.emplace();
    backend.load(source);
    result.product = backend.produce(backend.plan(settings.keeping_floats()));
  };
  try {
    run_on(*backend_);
  } catch (const GpuError& error) {
    if (choice_ != BackendChoice::kAuto) throw;
    result.remark = fmt::format("{}; the CPU has filtered it", error.what());
    run_on(*make_cpu_backend());
    backend_ = choose_backend(choice_).backend;  // After a fault, that is the CPU.
  }
  return result;
}

bool uses_texture_unit(const Settings& settings) {
  using filters::resize::Values;
  return settings.steps.find_if([](const Step& step) {
    return step.values.holds<Values>() &&
           step.as<Values>().sampler == filters::resize::Sampler::kHardware;
  }) != nullptr;
}

void halve(Pyramid& pyramid, bool opaque) {
  static const Settings kHalving = Settings::of(filters::pool::Values{2});
  Runner runner;
  for (int level = 0; level < Pyramid::kTop; ++level) {
    const Image& from = pyramid.level(level);
    runner.run(plan_for_cpu(kHalving, {from.size(), opaque}), from,
               pyramid.halves.at(static_cast<std::size_t>(level)));
  }
}

}  // namespace gridlens
