// Stands in for this folder in a build without nvcc.
#include <dlfcn.h>

#include <filesystem>
#include <fstream>

#include "gpu/backends/cuda/cuda.hpp"
#include "gpu/core/support/error.hpp"

namespace gridlens {
namespace {

bool has_nvidia_driver() { return dlopen("libcuda.so.1", RTLD_LAZY) != nullptr; }

bool has_nvidia_card() {
  namespace fs = std::filesystem;
  std::error_code no_bus;
  for (const auto& device : fs::directory_iterator("/sys/bus/pci/devices", no_bus)) {
    std::string vendor;
    std::string kind;
    std::ifstream(device.path() / "vendor") >> vendor;
    std::ifstream(device.path() / "class") >> kind;
    if (vendor == "0x10de" && kind.starts_with("0x03")) return true;  // A display controller.
  }
  return false;
}

[[noreturn]] void refuse() {
  const std::string remedy = how_to_get_cuda();
  throw GpuError("this build has no CUDA" + (remedy.empty() ? "" : ". " + remedy));
}

}  // namespace

std::string how_to_get_cuda() {
  if (has_nvidia_driver()) {
    return "To use the NVIDIA card, run 'make run' in gridlens's source folder: it gets CUDA, or "
           "says what to install";
  }
  if (!has_nvidia_card()) return {};
  return "To use the NVIDIA card, install NVIDIA's driver (580 or later), then run 'make run' in "
         "gridlens's source folder";
}

CudaInventory cuda_inventory() { return {}; }
Roof device_roof() { refuse(); }
std::unique_ptr<Backend> make_cuda_backend() { refuse(); }
std::unique_ptr<KernelHost> make_cuda_host() { refuse(); }
std::optional<KernelBuild> try_nvrtc(const DeviceCode& /*code*/, const GpuModel& /*gpu*/,
                                     bool /*guarded*/) {
  return {};
}
KernelUse kernel_use(const Pass& /*pass*/) { refuse(); }
std::optional<int> compiled_registers(const Pass& /*pass*/, const GpuModel& /*gpu*/) { return {}; }
std::optional<Replay> record_launch(Backend& /*backend*/, const Settings& /*settings*/,
                                    std::string_view /*pass*/, const std::stop_token& /*stop*/) {
  refuse();
}
std::unique_ptr<UnsharedTexture> make_unshared_texture(Size /*size*/) { refuse(); }
std::unique_ptr<SharedTexture> share_texture(unsigned /*texture*/) { refuse(); }

}  // namespace gridlens
