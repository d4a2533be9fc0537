// Finds out what there is to run on, and says why not where there is nothing.
#include <fmt/core.h>

#include "gpu/backends/cuda/cuda_backend.hpp"
#include "gpu/core/support/error.hpp"

namespace gridlens {

CudaInventory cuda_inventory() {
  CudaInventory inventory;
  inventory.runtime = CUDART_VERSION;
  cudaDriverGetVersion(&inventory.driver);
  int count = 0;
  if (cudaGetDeviceCount(&count) != cudaSuccess) return inventory;
  for (int index = 0; index < count; ++index) {
    cudaDeviceProp p{};
    if (cudaGetDeviceProperties(&p, index) != cudaSuccess) break;
    inventory.devices.push_back(
        {p.name, p.totalGlobalMem,
         GpuModel{p.major, p.minor, p.multiProcessorCount, p.maxThreadsPerMultiProcessor,
                  p.maxBlocksPerMultiProcessor, static_cast<int>(p.sharedMemPerMultiprocessor),
                  static_cast<int>(p.sharedMemPerBlockOptin), p.l2CacheSize}});
  }
  return inventory;
}

std::string how_to_get_cuda() { return {}; }

CudaDevice first_cuda_device() {
  const CudaInventory inventory = cuda_inventory();
  if (inventory.driver == 0) throw GpuError("no NVIDIA driver is installed");
  int count = 0;
  const cudaError_t found = cudaGetDeviceCount(&count);
  if (found == cudaErrorInsufficientDriver) {
    throw GpuError(fmt::format("the NVIDIA driver is too old: it has CUDA {}, this build needs {}",
                               cuda_version_text(inventory.driver),
                               cuda_version_text(inventory.runtime)));
  }
  if (found != cudaErrorNoDevice) check(found, "looking for a GPU");
  if (inventory.devices.empty()) throw GpuError("no CUDA device was found");
  return inventory.devices.front();
}

Roof device_roof() {
  const auto attribute = [](cudaDeviceAttr name) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, name, 0), "asking for the GPU's clocks");
    return value;
  };
  return Roof::of(first_cuda_device().model, attribute(cudaDevAttrClockRate),
                  attribute(cudaDevAttrMemoryClockRate),
                  attribute(cudaDevAttrGlobalMemoryBusWidth));
}

std::unique_ptr<Backend> make_cuda_backend() {
  const CudaDevice device = first_cuda_device();
  const cudaError_t prepared = probe_kernels();
  if (prepared == cudaErrorNoKernelImageForDevice || prepared == cudaErrorInvalidDeviceFunction) {
    throw GpuError(fmt::format("this build has no code for the {} (compute capability {}.{})",
                               device.name, device.model.major, device.model.minor));
  }
  if (prepared == cudaErrorUnsupportedPtxVersion) {
    throw GpuError(fmt::format(
        "this build has only PTX for the {}, which the driver is too old to compile: build "
        "gridlens on this computer, or update the driver",
        device.name));
  }
  check(prepared, "loading the kernels");
  return std::make_unique<CudaBackend>(device);
}

}  // namespace gridlens
