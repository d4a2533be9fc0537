#include "app/backends.hpp"

#include <fmt/core.h>

#include "gpu/core/error.hpp"
#include "gpu/cpu/cpu.hpp"
#include "gpu/cuda/cuda.hpp"
#include "gpu/sim/sim.hpp"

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

}  // namespace gridlens
