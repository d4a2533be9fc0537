#include "gpu/backends/cuda/user_kernel/library.hpp"

#include "gpu/core/support/error.hpp"

namespace gridlens {

void* open_nvidia_library(const std::string& name) {
  for (const char* const folder : {"", GRIDLENS_CUDA_LIBRARIES "/"}) {
    if (void* const handle = dlopen((folder + name).c_str(), RTLD_NOW)) return handle;
  }
  throw GpuError(name + ", from the CUDA toolkit, is not installed");
}

}  // namespace gridlens
