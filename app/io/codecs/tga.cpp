// TGA. stb_image decodes it. Ours are what it lacks: rows from the right, palettes that begin past
// 0, and the kinds of alpha.
#include <algorithm>

#include "app/io/codecs/stb.hpp"
#include "app/io/decoding/row_converter.hpp"

namespace gridlens {
namespace {

struct Header {
  static constexpr std::size_t kBytes = 18;
  enum Kind : u8 { kIndexed = 1, kColour = 2, kGrey = 3 };

  explicit Header(std::string_view bytes)
      : comment_bytes(little_endian(bytes, 0, 1)),
        has_palette(little_endian(bytes, 1, 1)),
        kind(little_endian(bytes, 2, 1) & ~8U),
        runs((little_endian(bytes, 2, 1) & 8U) != 0),
        first_entry(little_endian(bytes, 3, 2)),
        entries(has_palette * little_endian(bytes, 5, 2)),
        entry_bits(little_endian(bytes, 7, 1)),
        size{static_cast<int>(little_endian(bytes, 12, 2)),
             static_cast<int>(little_endian(bytes, 14, 2))},
        bits(little_endian(bytes, 16, 1)),
        descriptor(little_endian(bytes, 17, 1)) {}

  [[nodiscard]] bool plausible() const {
    const auto colour = [](u32 depth) {
      return depth == 15 || depth == 16 || depth == 24 || depth == 32;
    };
    if (has_palette > 1 || (entries > 0 && !colour(entry_bits)) || size.area() == 0) return false;
    if (kind == kColour) return colour(bits);
    return (bits == 8 || bits == 16) && (kind == kGrey || (kind == kIndexed && entries > 0));
  }

  u32 comment_bytes, has_palette, kind;
  bool runs;
  u32 first_entry, entries, entry_bits;
  Size size;
  u32 bits, descriptor;
};

/// What version 2's extension area says of the fourth channel.
enum class AlphaKind : u8 { kNone, kStraight, kPremultiplied, kNotStated };

AlphaKind alpha_kind(std::string_view bytes) {
  constexpr std::size_t kFooter = 26;
  constexpr std::size_t kAttributes = 494;
  using namespace std::string_view_literals;
  if (bytes.size() < kFooter || !bytes.ends_with("TRUEVISION-XFILE.\0"sv)) {
    return AlphaKind::kNotStated;
  }
  const std::size_t area = little_endian(bytes, bytes.size() - kFooter, 4);
  if (area == 0 || area + kAttributes >= bytes.size()) return AlphaKind::kNotStated;
  switch (bytes[area + kAttributes]) {
    case 0:
    case 1:
    case 2: return AlphaKind::kNone;
    case 3: return AlphaKind::kStraight;
    case 4: return AlphaKind::kPremultiplied;
    default: return AlphaKind::kNotStated;
  }
}

/// Of pixels with no palette or comment before them. Grey of 16 bits comes as its two bytes, in
/// red and alpha.
Image decode_pixels(Header header, std::string_view pixels, Progress& progress) {
  constexpr i64 kLongestRun = 128;
  const i64 pixel_bytes = (header.bits + 7) / 8;
  if (std::ssize(pixels) < header.size.area() * pixel_bytes / (header.runs ? kLongestRun : 1)) {
    throw Error(kCutShort);
  }
  std::string plain(Header::kBytes, '\0');
  put_little_endian(plain, 2, 1, header.kind + (header.runs ? 8 : 0));
  put_little_endian(plain, 12, 2, static_cast<u64>(header.size.width));
  put_little_endian(plain, 14, 2, static_cast<u64>(header.size.height));
  put_little_endian(plain, 16, 1, header.bits);
  put_little_endian(plain, 17, 1, header.descriptor);
  return decode_with_stb(plain, pixels, progress);
}

Image decode_as_grey(Header header, std::string_view pixels, Progress& progress) {
  header.kind = Header::kGrey;
  return decode_pixels(header, pixels, progress);
}

Image decode_indexed(const Header& header, std::string_view entries, std::string_view pixels,
                     Progress& progress) {
  Header row = header;
  row.kind = Header::kColour;
  row.runs = false;
  row.bits = header.entry_bits;
  row.size = {static_cast<int>(header.entries), 1};
  const Image palette = decode_pixels(row, entries, progress);
  Image image = decode_as_grey(header, pixels, progress);
  for_each_pixel(image, [&](Rgba& pixel) {
    const u32 index = pixel.r + (header.bits == 16 ? pixel.a * 256U : 0) - header.first_entry;
    if (index >= header.entries) throw Error("a pixel is not in the palette");
    pixel = palette.row(0)[index];
  });
  return image;
}

/// stb_image leaves out the highest of sixteen bits.
void add_alpha_bit(Image& image, const Image& bytes) {
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) image(x, y).a = bytes(x, y).a >= 128 ? 255 : 0;
  }
}

}  // namespace

bool could_be_tga(std::string_view first) {
  return first.size() >= Header::kBytes && Header(first).plausible();
}

Decoded decode_tga(const InputFile& file, Progress& progress) {
  const Header header(file.first(Header::kBytes));
  if (!header.plausible()) throw Error("the TGA header is damaged");
  admit(header.size, 8, progress);
  const std::string bytes = file.all();
  const std::size_t palette_start = Header::kBytes + header.comment_bytes;
  const std::size_t pixels_start =
      palette_start + (std::size_t{header.entries} * ((header.entry_bits + 7) / 8));
  if (pixels_start > bytes.size()) throw Error(kCutShort);
  const std::string_view pixels = std::string_view(bytes).substr(pixels_start);
  Decoded decoded{
      header.kind == Header::kIndexed
          ? decode_indexed(header, std::string_view(bytes).substr(palette_start), pixels, progress)
          : decode_pixels(header, pixels, progress)};
  Image& image = decoded.image;

  const AlphaKind kind = alpha_kind(bytes);
  if (kind == AlphaKind::kStraight && header.kind == Header::kColour && header.bits == 16) {
    add_alpha_bit(image, decode_as_grey(header, pixels, progress));
  }
  // Many writers forget to declare their alpha; where it is undeclared and all zero, it is padding.
  bool padding = kind == AlphaKind::kNotStated && (header.descriptor & 0x0FU) == 0;
  for_each_pixel(image, [&](Rgba pixel) { padding = padding && pixel.a == 0; });
  if (padding || kind == AlphaKind::kNone) {
    for_each_pixel(image, [](Rgba& pixel) { pixel.a = 255; });
  }
  if (kind == AlphaKind::kPremultiplied) {
    const RowConverter straighten({.bands = 4, .alpha = true, .premultiplied = true});
    for (int y = 0; y < image.height(); ++y) straighten(image.row(y).data(), image.row(y));
  }
  decoded.traits.grey = header.kind == Header::kGrey;
  decoded.turn((header.descriptor & 0x10U) != 0 ? 2 : 1);
  return decoded;
}

}  // namespace gridlens
