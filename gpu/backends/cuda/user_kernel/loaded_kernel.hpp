// A kernel that was compiled at run time. It goes through the driver's interface, since the
// runtime can load one only from CUDA 12.8 on.
#pragma once

#include <cuda.h>

#include <memory>
#include <string>
#include <vector>

#include "gpu/backends/cuda/launchers.hpp"
#include "gpu/core/user_kernel/binding.hpp"

namespace gridlens {

/// The runtime must have been used on this thread, which makes its context current.
class LoadedKernel {
 public:
  LoadedKernel(const std::vector<char>& cubin, const std::string& symbol);

  [[nodiscard]] int attribute(CUfunction_attribute which) const;
  /// The address of a __device__ variable.
  [[nodiscard]] void* variable(const char* name) const;
  [[nodiscard]] cudaError_t launch(const KernelLaunch& shape, void** arguments,
                                   cudaStream_t stream) const;

 private:
  struct Unloader {
    void operator()(CUmodule module) const;
  };
  std::unique_ptr<CUmod_st, Unloader> module_;
  CUfunction function_ = nullptr;
};

}  // namespace gridlens
