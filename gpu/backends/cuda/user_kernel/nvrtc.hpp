// NVRTC and nvJitLink, which are opened at run time: the program starts without them.
#pragma once

#include "gpu/backends/cuda/user_kernel/guards.hpp"
#include "gpu/core/user_kernel/host.hpp"

namespace gridlens {

struct CompiledKernel {
  KernelBuild build;
  std::vector<char> cubin;
  std::string symbol;
  std::vector<char> guarded_cubin;  ///< Empty if there is nothing to guard, or that has failed.
  std::vector<AccessSite> sites;
};

/// Throws a GpuError if either is not installed, or does not know the GPU.
void require_nvrtc(const GpuModel& gpu);

/// It needs no GPU.
CompiledKernel compile_with_nvrtc(const DeviceCode& code, const GpuModel& gpu, bool guarded);

}  // namespace gridlens
