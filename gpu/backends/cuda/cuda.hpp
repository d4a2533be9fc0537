// All that the rest of the program knows of CUDA. A build without nvcc has no_cuda.cpp behind it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include <stop_token>
#include "gpu/analysis/replay.hpp"
#include "gpu/analysis/roofline.hpp"
#include "gpu/core/pixels/device_picture.hpp"
#include "gpu/core/pixels/histogram.hpp"
#include "gpu/core/user_kernel/host.hpp"

namespace gridlens {

struct CudaDevice {
  std::string name;
  std::size_t memory_bytes = 0;
  GpuModel model;
};

struct CudaInventory {
  int driver = 0;   ///< 1000·major + 10·minor; 0 for none.
  int runtime = 0;  ///< Numbered as the driver is; 0 in a build without CUDA.
  std::vector<CudaDevice> devices;
};

CudaInventory cuda_inventory();

/// What to do, if this build has no CUDA and the computer has an NVIDIA card; else empty.
std::string how_to_get_cuda();

inline std::string cuda_version_text(int version) {
  return std::to_string(version / 1000) + '.' + std::to_string(version % 1000 / 10);
}

/// Of the first device.
Roof device_roof();

/// Runs on the first device. Throws a GpuError that says why, if it cannot.
std::unique_ptr<Backend> make_cuda_backend();

/// Runs a user's kernel on the first device, through NVRTC. Throws a GpuError if it cannot.
std::unique_ptr<KernelHost> make_cuda_host();

/// What NVRTC makes of a user's kernel, if it is installed. It needs no GPU.
std::optional<KernelBuild> try_nvrtc(const DeviceCode& code, const GpuModel& gpu,
                                     bool guarded = false);

struct KernelUse {
  int registers = 0;      ///< For each thread.
  int blocks_per_sm = 0;  ///< By the runtime's own reckoning.
};

/// Of a pass that is planned for the first device.
KernelUse kernel_use(const Pass& pass);

/// A teaching kernel's registers on a named GPU, as nvcc reported them for this build.
std::optional<int> compiled_registers(const Pass& pass, const GpuModel& gpu);

/// Runs a teaching kernel with each block noting its SM, start and end. Nothing if it is cancelled.
/// `backend` is one from make_cuda_backend.
std::optional<Replay> record_launch(Backend& backend, const Settings& settings,
                                    std::string_view pass, const std::stop_token& stop);

/// An OpenGL texture that CUDA can write. The texture's context must be current for every call,
/// and `backend` is one from make_cuda_backend.
class SharedTexture {
 public:
  SharedTexture() = default;
  SharedTexture(const SharedTexture&) = delete;
  SharedTexture& operator=(const SharedTexture&) = delete;
  virtual ~SharedTexture() = default;

  /// Runs a tuned plan whose last kernel writes the texture itself.
  virtual Report run(Backend& backend, const Plan& plan) = 0;
  /// Copies the back end's last result into the texture, on the device.
  virtual void copy_result(Backend& backend) = 0;
  /// Of the texture, which has that size.
  virtual Histogram histogram(Backend& backend, Size size) = 0;
};

/// For want of interop: a texture that is CUDA's alone.
class UnsharedTexture : public SharedTexture, public DevicePicture {};

/// Throws a GpuError if there is no room.
std::unique_ptr<UnsharedTexture> make_unshared_texture(Size size);

/// Registers an RGBA8 texture. Throws a GpuError that says why, if it cannot.
std::unique_ptr<SharedTexture> share_texture(unsigned texture);

}  // namespace gridlens
