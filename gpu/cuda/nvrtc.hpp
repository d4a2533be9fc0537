// NVRTC, which is opened at run time: the program starts without it.
#pragma once

#include "gpu/lab/lab.hpp"

namespace gridlens {

struct CompiledKernel {
  KernelBuild build;
  std::vector<char> cubin;
  std::string symbol;
};

/// Throws a GpuError if it is not installed.
void require_nvrtc();

/// It needs no GPU.
CompiledKernel compile_with_nvrtc(const KernelText& source, const GpuModel& gpu);

}  // namespace gridlens
