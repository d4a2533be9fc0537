#include "gpu/backends/cuda/user_kernel/loaded_kernel.hpp"

#include <bit>

#include "gpu/backends/cuda/handles.hpp"
#include "gpu/backends/cuda/user_kernel/library.hpp"

namespace gridlens {
namespace {

void* driver() {
  static void* const opened = open_nvidia_library("libcuda.so.1");
  return opened;
}

#define DRIVER(name) GRIDLENS_FUNCTION(driver(), cu##name)

/// The driver and the runtime give an error the same number.
cudaError_t as_runtime_status(CUresult status) { return static_cast<cudaError_t>(status); }

void check_loading(CUresult status) { check(as_runtime_status(status), "loading the kernel"); }

}  // namespace

void LoadedKernel::Unloader::operator()(CUmodule module) const { DRIVER(ModuleUnload)(module); }

LoadedKernel::LoadedKernel(const std::vector<char>& cubin, const std::string& symbol) {
  CUmodule module = nullptr;
  check_loading(DRIVER(ModuleLoadData)(&module, cubin.data()));
  module_.reset(module);
  check_loading(DRIVER(ModuleGetFunction)(&function_, module, symbol.c_str()));
}

int LoadedKernel::attribute(CUfunction_attribute which) const {
  int value = 0;
  check_loading(DRIVER(FuncGetAttribute)(&value, which, function_));
  return value;
}

void* LoadedKernel::variable(const char* name) const {
  CUdeviceptr address = 0;
  check_loading(DRIVER(ModuleGetGlobal)(&address, nullptr, module_.get(), name));
  return std::bit_cast<void*>(address);
}

cudaError_t LoadedKernel::launch(const KernelLaunch& shape, void** arguments,
                                 cudaStream_t stream) const {
  static const auto launch_kernel = DRIVER(LaunchKernel);
  if (shape.shared_bytes > 0) {
    DRIVER(FuncSetAttribute)(function_, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                             shape.shared_bytes);
  }
  return as_runtime_status(launch_kernel(
      function_, shape.grid.x, shape.grid.y, shape.grid.z, shape.block.x, shape.block.y,
      shape.block.z, static_cast<unsigned>(shape.shared_bytes), stream, arguments, nullptr));
}

}  // namespace gridlens
