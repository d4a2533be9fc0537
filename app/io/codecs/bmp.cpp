// BMP. stb_image decodes it, under a header of the one kind that it reads well. Ours are what it
// lacks: run-length coding, two bits a pixel, colour spaces and the resolution.
#include <array>
#include <bit>
#include <cstdlib>

#include "app/io/codecs/stb.hpp"
#include "app/io/colour/primaries.hpp"

namespace gridlens {
namespace {

enum Compression : u8 { kNone = 0, kRle8 = 1, kRle4 = 2, kMasks = 3, kAlphaMasks = 6 };

constexpr std::size_t kFileHeader = 14;
// The lengths of the header that follows it.
constexpr std::size_t kCoreHeader = 12;  // OS/2's, with 16-bit sizes.
constexpr std::size_t kV4Header = 108;
constexpr std::size_t kV5Header = 124;

class Bmp {
 public:
  explicit Bmp(std::string_view bytes)
      : bytes_(bytes), pixels_(field(10, 4)), header_(field(14, 4)) {
    const bool core = header_ == kCoreHeader;
    if (!core && (header_ < 16 || header_ > kV5Header)) throw Error("the BMP header is damaged");
    const i64 width = static_cast<i32>(field(18, core ? 2 : 4));
    signed_height_ = static_cast<i32>(core ? field(20, 2) : field(22, 4));
    size_ = checked_size(width, std::abs(i64{signed_height_}));
    bits_ = field(core ? 24 : 28, 2);
    compression_ = header_ >= 20 ? field(30, 4) : u32{kNone};
    if (!known_coding()) {
      throw Error(fmt::format("BMP with {} bits a pixel and compression {} is not supported", bits_,
                              compression_));
    }
  }

  [[nodiscard]] Size size() const { return size_; }

  [[nodiscard]] Decoded read(Progress& progress) const {
    const bool runs = compression_ == kRle8 || compression_ == kRle4;
    if (!runs) require_all_rows();
    Decoded decoded{
        runs || bits_ == 2
            ? decode_with_stb(plain_header(8), runs ? expand_runs() : expand_rows(), progress)
            : decode_with_stb(plain_header(bits_), bytes_.substr(pixels_), progress)};
    if (header_ >= 40) decoded.traits.resolution = resolution_per_metre(field(38, 4), field(42, 4));
    decoded.traits.grey = bits_ <= 8 && palette_is_grey();
    if (header_ >= kV4Header) decoded.traits.colour_space = ColourSpace::of(profile(), false);
    return decoded;
  }

 private:
  [[nodiscard]] u32 field(std::size_t offset, std::size_t length) const {
    return little_endian(bytes_, offset, length);
  }

  [[nodiscard]] bool known_coding() const {
    switch (compression_) {
      case kNone: return bits_ == 24 || (bits_ <= 32 && std::has_single_bit(bits_));
      case kRle8: return bits_ == 8;
      case kRle4: return bits_ == 4;
      case kMasks:
      case kAlphaMasks: return bits_ == 16 || bits_ == 32;
      default: return false;
    }
  }

  [[nodiscard]] std::size_t row_bytes(u32 bits) const {
    return ((static_cast<std::size_t>(size_.width) * bits) + 7) / 8;
  }
  [[nodiscard]] std::size_t stride(u32 bits) const { return (row_bytes(bits) + 3) / 4 * 4; }
  [[nodiscard]] std::size_t rows() const { return static_cast<std::size_t>(size_.height); }

  void require_all_rows() const {
    if (pixels_ + (stride(bits_) * (rows() - 1)) + row_bytes(bits_) <= bytes_.size()) return;
    const bool unpadded = bytes_.size() == pixels_ + (row_bytes(bits_) * rows());
    throw Error(std::string(kCutShort) +
                (unpadded ? ": its rows are not padded to a multiple of 4 bytes" : ""));
  }

  /// All 256 entries, as blue, green and red. Those that the file lacks are black.
  [[nodiscard]] std::array<u32, 256> palette() const {
    const std::size_t start = kFileHeader + header_;
    const std::size_t entry = header_ == kCoreHeader ? 3 : 4;
    if (pixels_ < start + entry) throw Error("the BMP palette is missing");
    std::array<u32, 256> colours{};
    for (std::size_t i = 0; i < std::min<std::size_t>(1U << bits_, (pixels_ - start) / entry);
         ++i) {
      colours[i] = field(start + (i * entry), 3);
    }
    return colours;
  }

  [[nodiscard]] bool palette_is_grey() const {
    return std::ranges::all_of(palette(),
                               [](u32 colour) { return colour == (colour & 255U) * 0x010101; });
  }

  /// Of red, green, blue or alpha, cut to the eight highest bits, which are all that stb_image
  /// takes.
  [[nodiscard]] u32 mask(std::size_t channel) const {
    if (channel == 3 && header_ < 56 && compression_ != kAlphaMasks) return 0;
    const u32 bits = field(54 + (4 * channel), 4);
    return bits & ~(u32{0xFFFFFF} >> std::min(std::countl_zero(bits), 24));
  }

  [[nodiscard]] std::string plain_header(u32 bits) const {
    const bool masked = compression_ == kMasks || compression_ == kAlphaMasks;
    const std::size_t length = masked ? kV4Header : 40;
    const std::size_t entries = bits <= 8 ? 256 : 0;
    std::string header = "BM";
    header.resize(kFileHeader + length + (4 * entries));
    const auto put = [&](std::size_t offset, u64 value) {
      put_little_endian(header, offset, 4, value);
    };
    put(10, header.size());
    put(14, length);
    put(18, static_cast<u64>(size_.width));
    put(22, static_cast<u32>(signed_height_));
    put(26, 1 + (bits << 16));
    put(30, masked ? kMasks : kNone);
    for (std::size_t channel = 0; masked && channel < 4; ++channel) {
      put(54 + (4 * channel), mask(channel));
    }
    if (entries > 0) {
      const std::array colours = palette();
      for (std::size_t i = 0; i < entries; ++i) put(kFileHeader + length + (4 * i), colours[i]);
    }
    return header;
  }

  /// The `index`th packed palette index from `offset` on.
  [[nodiscard]] char index_at(std::size_t offset, std::size_t index) const {
    const std::size_t bit = index * bits_;
    return static_cast<char>((field(offset + (bit / 8), 1) >> (8 - bits_ - (bit % 8))) &
                             ((1U << bits_) - 1));
  }

  /// As rows of one byte a pixel.
  [[nodiscard]] std::string expand_rows() const {
    std::string indices(stride(8) * rows(), '\0');
    for (std::size_t y = 0; y < rows(); ++y) {
      for (std::size_t x = 0; x < row_bytes(8); ++x) {
        indices[(y * stride(8)) + x] = index_at(pixels_ + (y * stride(bits_)), x);
      }
    }
    return indices;
  }

  /// As rows of one byte a pixel. They grow as the runs come, so a cut file takes little memory.
  [[nodiscard]] std::string expand_runs() const {
    enum Escape : u8 { kEndOfLine, kEndOfPicture, kMove };
    std::string indices;
    std::size_t x = 0;
    std::size_t y = 0;
    const auto put = [&](char index) {
      indices.resize(stride(8) * (y + 1));
      if (x < stride(8)) indices[(y * stride(8)) + x++] = index;
    };
    for (std::size_t at = pixels_; y < rows();) {
      const u32 count = field(at, 1);
      const u32 code = field(at + 1, 1);
      at += 2;
      if (count > 0) {
        for (u32 i = 0; i < count; ++i) put(index_at(at - 1, i % (8 / bits_)));
      } else if (code == kEndOfLine) {
        x = 0;
        ++y;
      } else if (code == kEndOfPicture) {
        break;
      } else if (code == kMove) {
        x += field(at, 1);
        y += field(at + 1, 1);
        at += 2;
      } else {
        for (u32 i = 0; i < code; ++i) put(index_at(at, i));
        at += std::size_t{((code * bits_) + 15) / 16} * 2;
      }
    }
    indices.resize(stride(8) * rows());
    return indices;
  }

  /// The one that it embeds, or one for its calibrated primaries. Empty for sRGB.
  [[nodiscard]] std::string profile() const {
    const std::string_view kind = bytes_.substr(70, 4);
    if (kind == "DEBM" && header_ == kV5Header) {
      return std::string(
          bytes_.substr(std::min(kFileHeader + field(126, 4), bytes_.size()), field(130, 4)));
    }
    const auto corner = [&](std::size_t offset) {
      const double sum = 0. + field(offset, 4) + field(offset + 4, 4) + field(offset + 8, 4);
      return Primaries::Point{field(offset, 4) / sum, field(offset + 4, 4) / sum};
    };
    if (field(70, 4) != 0 || field(74, 4) == 0 || field(90, 4) == 0 || field(106, 4) == 0) {
      return {};
    }
    return profile_unless_srgb({corner(74), corner(86), corner(98)}, field(114, 4) / 65536., false);
  }

  std::string_view bytes_;
  std::size_t pixels_;  ///< Where they begin.
  std::size_t header_;
  Size size_;
  i32 signed_height_ = 0;  ///< Negative if the top row is first.
  u32 bits_ = 0;
  u32 compression_ = kNone;
};

}  // namespace

Decoded decode_bmp(const InputFile& file, Progress& progress) {
  admit(Bmp(file.first(kFileHeader + kV5Header)).size(), 8, progress);
  Decoded decoded = Bmp(file.all()).read(progress);
  if (decoded.traits.colour_space) {
    decoded.traits.grey = false;  // Its profile is for three channels.
  }
  return decoded;
}

}  // namespace gridlens
