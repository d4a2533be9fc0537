#include "gpu/backends/cuda/source_texture.hpp"

namespace gridlens {
namespace {

cudaTextureAddressMode address_mode(Border border) {
  switch (border) {
    case Border::kZero: return cudaAddressModeBorder;
    case Border::kRepeat: return cudaAddressModeWrap;
    case Border::kMirror: return cudaAddressModeMirror;
    default: return cudaAddressModeClamp;
  }
}

}  // namespace

cudaTextureObject_t SourceTexture::on(const void* memory, const Pass& pass, cudaStream_t stream) {
  const std::tuple wanted(memory, pass.in, pass.in_format, pass.border);
  if (texture_ && wanted == made_for_) return *texture_;
  constexpr const char* kDoing = "creating a texture";
  check(cudaStreamSynchronize(stream), kDoing);  // The old one may still be in use.

  const bool floats = is_float(pass.in_format);
  const std::size_t bytes = bytes_per_pixel(pass.in_format);
  const int bits = 2 * static_cast<int>(bytes);
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {
      const_cast<void*>(memory),
      {bits, bits, bits, bits, floats ? cudaChannelFormatKindFloat : cudaChannelFormatKindUnsigned},
      static_cast<std::size_t>(pass.in.width),
      static_cast<std::size_t>(pass.in.height),
      padded_bytes({pass.in.width, 1}, bytes)};
  cudaTextureDesc reading{};
  reading.addressMode[0] = reading.addressMode[1] = address_mode(pass.border);
  reading.filterMode = cudaFilterModeLinear;
  reading.readMode = floats ? cudaReadModeElementType : cudaReadModeNormalizedFloat;
  reading.normalizedCoords =
      pass.border == Border::kRepeat || pass.border == Border::kMirror ? 1 : 0;

  cudaTextureObject_t texture = 0;
  check(cudaCreateTextureObject(&texture, &resource, &reading, nullptr), kDoing);
  texture_.reset(new cudaTextureObject_t(texture));
  made_for_ = wanted;
  return texture;
}

}  // namespace gridlens
