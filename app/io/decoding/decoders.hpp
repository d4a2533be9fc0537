// One decoder for each format. Errors give the cause; the caller adds the name.
#pragma once

#include <algorithm>
#include <string_view>

#include "app/io/file_traits.hpp"
#include "app/io/files.hpp"
#include "app/io/progress.hpp"
#include "gpu/core/pixels/image.hpp"

namespace gridlens {

struct Decoded {
  /// Applies one of EXIF's orientations to the picture and to its resolution.
  void turn(int orientation);
  /// Says that the codes are those of an ICC profile, if that is usable. `traits.grey` must be set.
  void tag(std::string_view profile) {
    traits.colour_space = ColourSpace::of(profile, traits.grey);
  }

  Image image;     ///< The layer that was asked for: upright, with straight alpha, and deep if the
                   ///< file is.
  int depth = 8;   ///< The file's own bits per sample: 8, 16, or 32 for floats.
  int layers = 1;  ///< Frames or pages.
  std::vector<int> delays_ms = {};
  FileTraits traits = {};
  bool premultiplied = false;  ///< How the file stores its colours.
};

using Decoder = Decoded(const InputFile&, Progress&);

Decoder decode_avif, decode_bmp, decode_dds, decode_exr, decode_gif, decode_hdr, decode_heif,
    decode_jp2, decode_jpeg, decode_jxl, decode_png, decode_pnm, decode_psd, decode_raw, decode_tga,
    decode_tiff, decode_webp;

/// Gives an animation's frames. The next one costs only its own decoding; an earlier one, that of
/// all before it too.
using FrameReader = std::function<Image(int layer, Progress&)>;
using FrameOpener = FrameReader(std::shared_ptr<const InputFile>);
FrameOpener avif_frames, gif_frames, jxl_frames, png_frames, webp_frames;

/// TGA has no signature, so this asks whether the first bytes make sense as its header.
bool could_be_tga(std::string_view first);
/// Most cameras' raw files begin as a TIFF does.
bool tiff_holds_raw(const InputFile& file);
bool libraw_knows(const InputFile& file);
/// Whether a HEIF file has one AV1 picture or sequence, which is what libavif reads.
bool is_plain_avif(const InputFile& file);

// For the decoders themselves.

inline constexpr const char* kCutShort = "the file is cut short";
inline constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
/// How much of a file is read to learn its picture's size.
inline constexpr std::size_t kHeaderRoom = 1 << 20;

/// Comes between reading a size and taking memory for it.
inline void admit(Size size, int depth, const Progress& progress) {
  checked_size(size.width, size.height);
  if (progress.admit) progress.admit(size, depth);
}

/// A picture for rows that are yet to be read. A thumbnail needs no floats for its codes.
inline Image image_for(Size size, Samples samples, const Progress& progress) {
  Image image(size);
  if (samples == Samples::kLight || !progress.for_thumbnail()) image.deepen(samples);
  return image;
}

/// For a Reader that has next(), the index of its next frame, and frame(layer, progress).
template <class Reader>
FrameReader frames_in_order(std::shared_ptr<const InputFile> file) {
  return [file = std::move(file), kept = std::shared_ptr<Reader>()](int layer,
                                                                    Progress& progress) mutable {
    std::shared_ptr<Reader> reader = std::move(kept);  // One that fails is not used again.
    if (!reader || reader->next() > layer) reader = std::make_shared<Reader>(*file);
    Image frame = reader->frame(layer, progress);
    kept = reader;
    return frame;
  };
}

inline u32 little_endian(std::string_view bytes, std::size_t offset, std::size_t length) {
  if (offset + length > bytes.size()) throw Error(kCutShort);
  u32 value = 0;
  while (length-- > 0) value = (value << 8) | static_cast<u8>(bytes[offset + length]);
  return value;
}

inline u32 big_endian(std::string_view bytes, std::size_t offset, std::size_t length) {
  return __builtin_bswap32(little_endian(bytes, offset, length)) >> (32 - (8 * length));
}

inline void put_little_endian(std::string& bytes, std::size_t offset, std::size_t length,
                              u64 value) {
  for (std::size_t i = 0; i < length; ++i) {
    bytes.at(offset + i) = static_cast<char>(value >> (8 * i));
  }
}

inline void put_big_endian(std::string& bytes, std::size_t offset, std::size_t length, u64 value) {
  for (; length-- > 0; value >>= 8) bytes.at(offset + length) = static_cast<char>(value);
}

/// round(value · 255 / most)
constexpr u8 to_byte(u64 value, u64 most) {
  return static_cast<u8>(((value * 255) + (most / 2)) / most);
}

template <class Change>
void for_each_pixel(Image& image, Change change) {
  for (int y = 0; y < image.height(); ++y) std::ranges::for_each(image.row(y), change);
}

/// BMP and PNG count pixels a metre. A whole number of pixels an inch is found again.
std::optional<Resolution> resolution_per_metre(u32 across, u32 down);
u32 per_metre(double per_inch);

}  // namespace gridlens
