// One decoder and one encoder for each format. Errors give the cause; the caller adds the name.
#pragma once

#include <string>
#include <string_view>

#include "gpu/core/image.hpp"

namespace gridlens {

struct Decoded {
  Image image;    ///< Upright, in sRGB, at 8 bits.
  int depth = 8;  ///< The file's own bits per sample: 8 or 16.
};

Decoded decode_png(std::string_view bytes);
Decoded decode_jpeg(std::string_view bytes);
Decoded decode_bmp(std::string_view bytes);
Decoded decode_pnm(std::string_view bytes);

/// `samples` are rows without padding, of 3 (RGB) or 4 (RGBA) bytes a pixel.
struct Raster {
  std::string_view samples;
  Size size;
  int channels = 3;
};

std::string encode_png(const Raster& raster);
std::string encode_jpeg(const Raster& raster);
std::string encode_bmp(const Raster& raster);
std::string encode_ppm(const Raster& raster);

/// The largest middle part that has the size's shape, scaled to that size.
Image scale_to_cover(const Image& image, Size size);

inline constexpr const char* kCutShort = "the file is cut short";

/// round(value · 255 / most)
constexpr u8 to_byte(u64 value, u64 most) {
  return static_cast<u8>(((value * 255) + (most / 2)) / most);
}

}  // namespace gridlens
