// TGA. The reader is ours because stb_image takes a truncated file for a whole one.
#include <algorithm>
#include <bit>
#include <vector>

#include "app/io/decoders.hpp"
#include "app/io/orientation.hpp"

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

Rgba colour_of(u32 word, u32 bits) {
  if (bits <= 16) {
    return {to_byte((word >> 10) & 31, 31), to_byte((word >> 5) & 31, 31), to_byte(word & 31, 31),
            255};
  }
  const auto bgra = std::bit_cast<Rgba>(word);
  return {bgra.b, bgra.g, bgra.r, bits == 32 ? bgra.a : u8{255}};
}

class TgaReader {
 public:
  explicit TgaReader(std::string_view bytes)
      : bytes_(bytes), header_(bytes), pixels_(Header::kBytes + header_.comment_bytes) {
    if (!header_.plausible()) throw Error("the TGA header is damaged");
    const std::size_t entry = (header_.entry_bits + 7) / 8;
    for (u32 i = 0; i < header_.entries; ++i, pixels_ += entry) {
      palette_.push_back(colour_of(little_endian(bytes_, pixels_, entry), header_.entry_bits));
    }
  }

  [[nodiscard]] Decoded read(Progress& progress) const {
    walk([](std::size_t, i64, std::size_t) {});  // Finds a truncation before memory is taken.
    Image image(header_.size);
    const bool top_down = (header_.descriptor & 0x20U) != 0;
    Index at;
    bool seen_alpha = false;
    walk([&](std::size_t offset, i64 count, std::size_t step) {
      for (; count > 0; --count, offset += step) {
        const Rgba colour = pixel_at(offset);
        seen_alpha = seen_alpha || colour.a != 0;
        image(at.x, top_down ? at.y : image.height() - 1 - at.y) = colour;
        if (++at.x < image.width()) continue;
        at = {0, at.y + 1};
        progress.report(at.y, image.height());
      }
    });
    // Many writers forget to declare their alpha; where it is undeclared and all zero, it is
    // padding.
    if (denies_alpha() || (!seen_alpha && (header_.descriptor & 0x0FU) == 0)) make_opaque(image);
    return {upright(std::move(image), (header_.descriptor & 0x10U) != 0 ? 2 : 1)};
  }

 private:
  [[nodiscard]] std::size_t pixel_bytes() const { return (header_.bits + 7) / 8; }

  [[nodiscard]] Rgba pixel_at(std::size_t offset) const {
    const u32 word = little_endian(bytes_, offset, pixel_bytes());
    if (header_.kind == Header::kColour) return colour_of(word, header_.bits);
    if (header_.kind == Header::kGrey) {
      const auto grey = static_cast<u8>(word);
      return {grey, grey, grey, header_.bits == 16 ? static_cast<u8>(word >> 8) : u8{255}};
    }
    if (word - header_.first_entry >= palette_.size()) throw Error("a pixel is not in the palette");
    return palette_[word - header_.first_entry];
  }

  /// Calls put(offset, count, bytes from one pixel to the next) for each packet.
  template <class Put>
  void walk(Put put) const {
    std::size_t at = pixels_;
    for (i64 left = header_.size.area(); left > 0;) {
      const u32 packet = header_.runs ? little_endian(bytes_, at++, 1) : 0;
      const i64 count = header_.runs ? std::min<i64>((packet & 127) + 1, left) : left;
      const bool repeats = packet >= 128;
      const std::size_t length = pixel_bytes() * (repeats ? 1 : static_cast<std::size_t>(count));
      if (at + length > bytes_.size()) throw Error(kCutShort);
      put(at, count, repeats ? 0 : pixel_bytes());
      at += length;
      left -= count;
    }
  }

  /// Whether version 2's extension area says that the fourth byte is no alpha.
  [[nodiscard]] bool denies_alpha() const {
    constexpr std::size_t kFooter = 26;
    constexpr std::size_t kAttributes = 494;
    using namespace std::string_view_literals;
    if (bytes_.size() < kFooter || !bytes_.ends_with("TRUEVISION-XFILE.\0"sv)) return false;
    const std::size_t area = little_endian(bytes_, bytes_.size() - kFooter, 4);
    return area > 0 && area + kAttributes < bytes_.size() && bytes_[area + kAttributes] == 0;
  }

  std::string_view bytes_;
  Header header_;
  std::size_t pixels_;
  std::vector<Rgba> palette_;
};

}  // namespace

bool could_be_tga(std::string_view first) {
  return first.size() >= Header::kBytes && Header(first).plausible();
}

Decoded decode_tga(const InputFile& file, Progress& progress) {
  admit(Header(file.first(Header::kBytes)).size, progress);
  return TgaReader(file.all()).read(progress);
}

}  // namespace gridlens
