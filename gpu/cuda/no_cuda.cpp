// Stands in for this folder in a build without nvcc.
#include "gpu/core/error.hpp"
#include "gpu/cuda/cuda.hpp"

namespace gridlens {

constexpr const char* kWhy = "this build has no CUDA";

CudaInventory cuda_inventory() { return {}; }
std::unique_ptr<Backend> make_cuda_backend() { throw GpuError(kWhy); }
std::unique_ptr<KernelHost> make_cuda_host() { throw GpuError(kWhy); }
std::optional<KernelBuild> try_nvrtc(const KernelText& /*source*/, const GpuModel& /*gpu*/,
                                     bool /*guarded*/) {
  return {};
}
KernelUse kernel_use(const Pass& /*pass*/) { throw GpuError(kWhy); }
std::optional<int> compiled_registers(const Pass& /*pass*/, const GpuModel& /*gpu*/) { return {}; }
std::optional<Replay> record_launch(Backend& /*backend*/, const Settings& /*settings*/,
                                    std::string_view /*pass*/,
                                    const std::atomic<bool>& /*cancel*/) {
  throw GpuError(kWhy);
}
std::unique_ptr<SharedTexture> share_texture(unsigned /*texture*/) { throw GpuError(kWhy); }

}  // namespace gridlens
