#pragma once

#include <memory>
#include <string>

#include "gpu/core/backend.hpp"
#include "ui/choices.hpp"

namespace gridlens {

struct ChosenBackend {
  std::unique_ptr<Backend> backend;
  std::string why;  ///< Why it is not CUDA, if it is not.
};

/// Throws a GpuError if CUDA is asked for by name and cannot run.
ChosenBackend choose_backend(BackendChoice choice);

}  // namespace gridlens
