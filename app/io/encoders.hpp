// One encoder for each format. Errors give the cause; the caller adds the name.
#pragma once

#include <span>
#include <string>

#include "app/io/progress.hpp"
#include "gpu/core/backend.hpp"

namespace gridlens {

/// Rows without padding.
struct Raster {
  /// Integers are on sRGB's curve, and floats are linear light.
  Raster(const Image& image, int channel_count, int bits, Rounding rounding);

  template <class Sample>
  std::span<Sample> as() {
    return {reinterpret_cast<Sample*>(samples.data()), samples.size() / sizeof(Sample)};
  }

  Size size;
  int channels;  ///< 1 for grey, 3 for RGB, 4 for RGBA.
  int depth;     ///< 8, 16, or 32 for floats.
  std::string samples;
};

/// It may change the samples. `format` is for libvips.
using Encoder = std::string(Raster&, const char* format, Progress&);

Encoder by_vips, to_bmp, to_tga, to_pnm, to_hdr, to_exr;

std::string to_dds(Size size, std::span<const Bc1Block> blocks);

}  // namespace gridlens
