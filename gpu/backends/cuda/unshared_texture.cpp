// Without interop a result stays on the GPU, and only what is in sight is shrunk and sent.
#include <mutex>

#include "gpu/backends/cuda/array_texture.hpp"

namespace gridlens {
namespace {

class OwnTexture final : public ArrayTexture<OwnTexture, UnsharedTexture> {
 public:
  explicit OwnTexture(Size size) : size_(size) {
    const cudaChannelFormatDesc format{8, 8, 8, 8, cudaChannelFormatKindUnsigned};
    cudaArray_t made = nullptr;
    check(cudaMallocArray(&made, &format, static_cast<std::size_t>(size.width),
                          static_cast<std::size_t>(size.height), cudaArraySurfaceLoadStore),
          "making room for the result");
    pixels_.reset(made);
  }
  OwnTexture(const OwnTexture&) = delete;
  OwnTexture& operator=(const OwnTexture&) = delete;
  ~OwnTexture() override { release_surface(); }

  struct Mapping {
    [[nodiscard]] cudaArray_t array() const { return own; }
    cudaArray_t own;
  };
  /// A fetch happens while a frame is drawn, so it is the next run that tells of its failure.
  [[nodiscard]] Mapping map(cudaStream_t /*stream*/) const {
    const std::scoped_lock lock(mutex_);
    if (!failure_.empty()) throw GpuError(failure_);
    return {pixels_.get()};
  }

  [[nodiscard]] Size size() const override { return size_; }

  View<const Rgba> fetch(int level, const Region& region) override {
    constexpr const char* kDoing = "fetching what is in sight";
    try {
      if (const std::size_t bytes = padded_bytes(region.size); bytes > pinned_bytes_) {
        void* made = nullptr;
        check(cudaMallocHost(&made, bytes), kDoing);
        pinned_.reset(made);
        pinned_bytes_ = bytes;
      }
      // The kernel writes the host's memory itself.
      launch_shrink(surface_on(pixels_.get()), size_, level, region, pinned_.get(), stream_.get());
      check(cudaGetLastError(), kDoing);
      check(cudaStreamSynchronize(stream_.get()), kDoing);
    } catch (const GpuError& error) {
      const std::scoped_lock lock(mutex_);
      failure_ = error.what();
      return {};
    }
    return view_as<const Rgba>(pinned_.get(), region.size);
  }

 private:
  Size size_;
  Owned<cudaArray, cudaFreeArray> pixels_;
  Stream stream_ = make_stream();  ///< The back end's may be busy on another thread.
  Owned<void, cudaFreeHost> pinned_;
  std::size_t pinned_bytes_ = 0;
  mutable std::mutex mutex_;
  std::string failure_;
};

}  // namespace

std::unique_ptr<UnsharedTexture> make_unshared_texture(Size size) {
  return std::make_unique<OwnTexture>(size);
}

}  // namespace gridlens
