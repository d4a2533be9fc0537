#pragma once

#include "gpu/backends/cuda/cuda_backend.hpp"

namespace gridlens {

/// A texture that lies in a CUDA array. `Texture::map(stream)` gives an object that has the
/// `array()` for as long as it lives.
template <class Texture, class Interface>
class ArrayTexture : public Interface {
 public:
  Report run(Backend& backend, const Plan& plan) override {
    auto& cuda = dynamic_cast<CudaBackend&>(backend);
    {
      const auto mapping = self().map(cuda.stream());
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
      const auto mapping = self().map(cuda.stream());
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
      const auto mapping = self().map(stream);
      launch_histogram(surface_on(mapping.array()), size, on_device, stream);
      check(cudaGetLastError(), kDoing);
    }
    check(cudaMemcpyAsync(counts.data(), on_device, sizeof counts, cudaMemcpyDeviceToHost, stream),
          kDoing);
    check(cudaStreamSynchronize(stream), kDoing);
    return counts;
  }

 protected:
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

 private:
  friend Texture;
  ArrayTexture() = default;
  Texture& self() { return static_cast<Texture&>(*this); }

  cudaArray_t array_ = nullptr;
  cudaSurfaceObject_t surface_ = 0;
  DeviceBuffer counts_;
};

}  // namespace gridlens
