// Stands in for this folder in a build without nvcc.
#include "gpu/core/error.hpp"
#include "gpu/cuda/cuda.hpp"

namespace gridlens {

constexpr const char* kWhy = "this build has no CUDA";

CudaInventory cuda_inventory() { return {}; }
std::unique_ptr<Backend> make_cuda_backend() { throw GpuError(kWhy); }
std::unique_ptr<SharedTexture> share_texture(unsigned /*texture*/) { throw GpuError(kWhy); }

}  // namespace gridlens
