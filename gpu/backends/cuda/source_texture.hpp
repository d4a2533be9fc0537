#pragma once

#include <tuple>

#include "gpu/backends/cuda/handles.hpp"
#include "gpu/core/plan.hpp"

namespace gridlens {

/// A texture on a textured pass's input. It lasts until the input or the border changes.
class SourceTexture {
 public:
  cudaTextureObject_t on(const void* memory, const Pass& pass, cudaStream_t stream);

 private:
  struct Destroyer {
    void operator()(const cudaTextureObject_t* texture) const {
      cudaDestroyTextureObject(*texture);
      delete texture;
    }
  };

  std::tuple<const void*, Size, Format, Border> made_for_;
  std::unique_ptr<cudaTextureObject_t, Destroyer> texture_;
};

}  // namespace gridlens
