#pragma once

#include <memory>
#include <string>

#include "app/documents/choices.hpp"
#include "gpu/core/backend.hpp"
#include "gpu/core/pixels/pyramid.hpp"

namespace gridlens {

struct ChosenBackend {
  std::unique_ptr<Backend> backend;
  std::string why;  ///< Why it is not CUDA, if it is not.
};

/// Throws a GpuError if CUDA is asked for by name and cannot run.
ChosenBackend choose_backend(BackendChoice choice);

/// Filters whole pictures, one at a time. With `auto`, the CPU does any that the GPU fails at.
/// On the GPU it takes a DeviceLease for each.
class Filterer {
 public:
  struct Result {
    Product product;
    std::string remark;  ///< Why the CPU had to do it, if it did.
  };

  explicit Filterer(BackendChoice choice)
      : choice_(choice), backend_(choose_backend(choice).backend) {}

  [[nodiscard]] bool on_gpu() const { return backend_->device().gpu.has_value(); }
  Result filter(const std::shared_ptr<const Image>& source, const Settings& settings);

 private:
  BackendChoice choice_;
  std::unique_ptr<Backend> backend_;
};

/// Whether a step samples by a texture unit, which the CPU only models.
bool uses_texture_unit(const Settings& settings);

/// Makes a pyramid's smaller levels from its picture.
void halve(Pyramid& pyramid, bool opaque);

}  // namespace gridlens
