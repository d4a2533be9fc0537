// The one place that knows both CUDA and OpenGL.
#include <cuda_gl_interop.h>

#include "gpu/backends/cuda/cuda_backend.hpp"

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

class RegisteredTexture final : public SharedTexture {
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

  Report run(Backend& backend, const Plan& plan) override {
    auto& cuda = dynamic_cast<CudaBackend&>(backend);
    {
      const MappedTexture mapping(resource_.get(), cuda.stream());
      cuda.start(plan, surface_on(mapping.array()));
    }
    check(cudaStreamSynchronize(cuda.stream()), "running the filters");
    return cuda.wait(plan);
  }

  void copy_result(Backend& backend) override {
    const auto& cuda = dynamic_cast<CudaBackend&>(backend);
    const View<const Rgba> result = cuda.device_result();
    const auto bytes = [](int pixels) { return static_cast<std::size_t>(pixels) * sizeof(Rgba); };
    {
      const MappedTexture mapping(resource_.get(), cuda.stream());
      check(cudaMemcpy2DToArrayAsync(mapping.array(), 0, 0, result.data, bytes(result.pitch),
                                     bytes(result.width), static_cast<std::size_t>(result.height),
                                     cudaMemcpyDeviceToDevice, cuda.stream()),
            "copying into the texture");
    }
    check(cudaStreamSynchronize(cuda.stream()), "copying into the texture");
  }

  Histogram histogram(Backend& backend, Size size) override {
    cudaStream_t stream = dynamic_cast<CudaBackend&>(backend).stream();
    constexpr const char* kDoing = "counting the histogram";
    Histogram counts{};
    auto* const on_device = static_cast<u32*>(counts_.reserve(sizeof counts, stream));
    check(cudaMemsetAsync(on_device, 0, sizeof counts, stream), kDoing);
    {
      const MappedTexture mapping(resource_.get(), stream);
      launch_histogram(surface_on(mapping.array()), size, on_device, stream);
      check(cudaGetLastError(), kDoing);
    }
    check(cudaMemcpyAsync(counts.data(), on_device, sizeof counts, cudaMemcpyDeviceToHost, stream),
          kDoing);
    check(cudaStreamSynchronize(stream), kDoing);
    return counts;
  }

 private:
  /// The array may change at any mapping, but seldom does.
  cudaSurfaceObject_t surface_on(cudaArray_t array) {
    if (array != array_) {
      release_surface();
      cudaResourceDesc description{};
      description.resType = cudaResourceTypeArray;
      description.res.array.array = array;
      check(cudaCreateSurfaceObject(&surface_, &description), "creating a surface");
      array_ = array;
    }
    return surface_;
  }

  void release_surface() {
    if (array_ != nullptr) cudaDestroySurfaceObject(surface_);
    array_ = nullptr;
  }

  Owned<cudaGraphicsResource, cudaGraphicsUnregisterResource> resource_;
  cudaArray_t array_ = nullptr;
  cudaSurfaceObject_t surface_ = 0;
  DeviceBuffer counts_;
};

}  // namespace

std::unique_ptr<SharedTexture> share_texture(unsigned texture) {
  return std::make_unique<RegisteredTexture>(texture);
}

}  // namespace gridlens
