// One decoder for each format. Errors give the cause; the caller adds the name.
#pragma once

#include <algorithm>
#include <string_view>

#include "app/io/files.hpp"
#include "app/io/progress.hpp"
#include "gpu/core/image.hpp"

namespace gridlens {

struct Decoded {
  Image image;     ///< The layer that was asked for: upright, in sRGB, and deep if the file is.
  int depth = 8;   ///< The file's own bits per sample: 8, 16, or 32 for floats.
  int layers = 1;  ///< Frames or pages.
  // NOLINTNEXTLINE(readability-redundant-member-init): so that it may be left out.
  std::vector<int> delays_ms = {};
};

using Decoder = Decoded(const InputFile&, Progress&);

/// Ours.
Decoder decode_bmp, decode_pnm, decode_tga;
/// libjpeg-turbo's, libtiff's, OpenEXR's and giflib's.
Decoder decode_jpeg, decode_tiff, decode_exr, decode_gif;
/// libvips'.
Decoder decode_png, decode_webp, decode_hdr, decode_heif, decode_jxl;

/// Gives an animation's frames. The next one costs only its own decoding; an earlier one, that of
/// all before it too.
using FrameReader = std::function<Image(int layer, Progress&)>;
FrameReader gif_frames(std::shared_ptr<const InputFile> file);
FrameReader webp_frames(std::shared_ptr<const InputFile> file, int layers);

/// TGA has no signature, so this asks whether the first bytes make sense as its header.
bool could_be_tga(std::string_view first);

// For the decoders themselves.

inline constexpr const char* kCutShort = "the file is cut short";
inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
/// How much of a file is read to learn its picture's size.
inline constexpr std::size_t kHeaderRoom = 1 << 20;

/// Comes between reading a size and taking memory for it.
inline void admit(Size size, const Progress& progress) {
  checked_size(size.width, size.height);
  if (progress.admit) progress.admit(size);
}

/// A picture for rows that are yet to be read. A thumbnail needs no floats.
inline Image image_for(Size size, Samples samples, const Progress& progress) {
  Image image(size);
  if (progress.enough_side == Progress::kAnySide) image.deepen(samples);
  return image;
}

inline u32 little_endian(std::string_view bytes, std::size_t offset, std::size_t length) {
  if (offset + length > bytes.size()) throw Error(kCutShort);
  u32 value = 0;
  while (length-- > 0) value = (value << 8) | static_cast<u8>(bytes[offset + length]);
  return value;
}

/// round(value · 255 / most)
constexpr u8 to_byte(u64 value, u64 most) {
  return static_cast<u8>(((value * 255) + (most / 2)) / most);
}

inline void make_opaque(Image& image) {
  for (int y = 0; y < image.height(); ++y) {
    for (Rgba& pixel : image.row(y)) pixel.a = 255;
  }
}

}  // namespace gridlens
