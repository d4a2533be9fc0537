// The one place that knows both CUDA and OpenGL.
#include <cuda_gl_interop.h>

#include "gpu/backends/cuda/array_texture.hpp"

namespace gridlens {
namespace {

/// CUDA has the texture for this object's lifetime, and OpenGL must leave it alone.
class MappedTexture {
 public:
  MappedTexture(cudaGraphicsResource_t resource, cudaStream_t stream)
      : resource_(resource), stream_(stream) {
    check(cudaGraphicsMapResources(1, &resource_, stream_), "mapping the texture");
  }
  MappedTexture(const MappedTexture&) = delete;
  MappedTexture& operator=(const MappedTexture&) = delete;
  ~MappedTexture() { cudaGraphicsUnmapResources(1, &resource_, stream_); }

  [[nodiscard]] cudaArray_t array() const {
    cudaArray_t array = nullptr;
    check(cudaGraphicsSubResourceGetMappedArray(&array, resource_, 0, 0), "mapping the texture");
    return array;
  }

 private:
  cudaGraphicsResource_t resource_;
  cudaStream_t stream_;
};

class RegisteredTexture final : public ArrayTexture<RegisteredTexture, SharedTexture> {
 public:
  // Trying is the only test: cudaGLGetDevices can list no device where registration works.
  explicit RegisteredTexture(unsigned texture) {
    cudaGraphicsResource_t resource = nullptr;
    check(cudaGraphicsGLRegisterImage(&resource, texture, GL_TEXTURE_2D,
                                      cudaGraphicsRegisterFlagsSurfaceLoadStore),
          "registering the texture");
    resource_.reset(resource);
  }
  RegisteredTexture(const RegisteredTexture&) = delete;
  RegisteredTexture& operator=(const RegisteredTexture&) = delete;
  ~RegisteredTexture() override { release_surface(); }

  [[nodiscard]] MappedTexture map(cudaStream_t stream) const { return {resource_.get(), stream}; }

 private:
  Owned<cudaGraphicsResource, cudaGraphicsUnregisterResource> resource_;
};

}  // namespace

std::unique_ptr<SharedTexture> share_texture(unsigned texture) {
  return std::make_unique<RegisteredTexture>(texture);
}

}  // namespace gridlens
