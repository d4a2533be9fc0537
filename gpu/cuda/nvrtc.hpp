// NVRTC and nvJitLink, which are opened at run time: the program starts without them.
#pragma once

#include "gpu/lab/guards.hpp"
#include "gpu/lab/lab.hpp"

namespace gridlens {

struct CompiledKernel {
  KernelBuild build;
  std::vector<char> cubin;
  std::string symbol;
  std::vector<char> guarded_cubin;  ///< Empty if there is nothing to guard, or a warning says why.
  std::vector<AccessSite> sites;
};

/// Throws a GpuError if either is not installed, or does not know the GPU.
void require_nvrtc(const GpuModel& gpu);

/// It needs no GPU.
CompiledKernel compile_with_nvrtc(const KernelText& source, const GpuModel& gpu, bool guarded);

}  // namespace gridlens
