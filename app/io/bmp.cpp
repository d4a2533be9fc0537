// BMP. The reader is ours because stb_image lacks run-length coding and takes a truncated file for
// a whole one.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>

#include "app/io/decoders.hpp"
#include "gpu/core/error.hpp"

namespace gridlens {
namespace {

enum Compression : u8 { kNone = 0, kRle8 = 1, kRle4 = 2, kMasks = 3, kAlphaMasks = 6 };

constexpr std::size_t kFileHeader = 14;
constexpr std::size_t kCoreHeader = 12;  // OS/2's, with 16-bit sizes.
constexpr Rgba kBlack{0, 0, 0, 255};

class BmpReader {
 public:
  explicit BmpReader(const InputFile& file)
      : file_(&file),
        bytes_(file.first(kHeaderRoom)),
        pixels_(field(10, 4)),
        header_(field(14, 4)) {
    const bool core = header_ == kCoreHeader;
    if (!core && (header_ < 16 || header_ > 124)) throw Error("the BMP header is damaged");
    const i64 width = static_cast<i32>(field(18, core ? 2 : 4));
    const i64 height = static_cast<i32>(core ? field(20, 2) : field(22, 4));
    size_ = checked_size(width, std::abs(height));
    top_down_ = height < 0;
    bits_ = field(core ? 24 : 28, 2);
    compression_ = header_ >= 20 ? field(30, 4) : u32{kNone};
    if (!known_coding()) {
      throw Error(fmt::format("BMP with {} bits a pixel and compression {} is not supported", bits_,
                              compression_));
    }
    bits_ <= 8 ? read_palette() : read_masks();
  }

  Decoded read(Progress& progress) {
    admit(size_, progress);
    bytes_ = file_->all();
    const bool runs = compression_ == kRle8 || compression_ == kRle4;
    Image image = runs ? read_runs() : read_rows(progress);
    // Unless a mask declares it to be alpha, a fourth byte that is always zero is padding.
    if (bits_ > 8 && !seen_alpha_ && (compression_ == kNone || masks_[3] == 0)) make_opaque(image);
    return {std::move(image)};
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

  void read_palette() {
    const std::size_t start = kFileHeader + header_;
    const std::size_t entry = header_ == kCoreHeader ? 3 : 4;
    if (pixels_ < start + entry) throw Error("the BMP palette is missing");
    palette_.fill(kBlack);
    for (std::size_t i = 0; i < std::min<std::size_t>(1U << bits_, (pixels_ - start) / entry);
         ++i) {
      const auto bgr = std::bit_cast<Rgba>(field(start + (i * entry), 3));
      palette_[i] = {bgr.b, bgr.g, bgr.r, 255};
    }
  }

  void read_masks() {
    if (compression_ != kNone) {
      const bool alpha = header_ >= 56 || compression_ == kAlphaMasks;
      masks_ = {field(54, 4), field(58, 4), field(62, 4), alpha ? field(66, 4) : 0};
    } else if (bits_ == 16) {
      masks_ = {0x7C00, 0x03E0, 0x001F, 0};
    } else {
      masks_ = {0xFF0000, 0xFF00, 0xFF, 0xFF000000};
    }
  }

  Rgba unmask(u32 word) {
    std::array<u8, 4> channels{};
    for (std::size_t c = 0; c < 4; ++c) {
      if (masks_[c] == 0) continue;
      const int shift = std::countr_zero(masks_[c]);
      const u32 value = (word & masks_[c]) >> shift;
      const u32 most = masks_[c] >> shift;
      channels[c] = most == 255 ? static_cast<u8>(value) : to_byte(value, most);
    }
    seen_alpha_ = seen_alpha_ || channels[3] != 0;
    return std::bit_cast<Rgba>(channels);
  }

  /// The colour of the `index`th packed palette index from `offset` on.
  [[nodiscard]] Rgba indexed(std::size_t offset, std::size_t index) const {
    const std::size_t bit = index * bits_;
    return palette_[(field(offset + (bit / 8), 1) >> (8 - bits_ - (bit % 8))) &
                    ((1U << bits_) - 1)];
  }

  [[nodiscard]] int row_of(int line) const { return top_down_ ? line : size_.height - 1 - line; }

  Image read_rows(Progress& progress) {
    const std::size_t used = ((static_cast<std::size_t>(size_.width) * bits_) + 7) / 8;
    const std::size_t stride = (used + 3) / 4 * 4;
    const auto start_of = [&](int line) {
      return pixels_ + (static_cast<std::size_t>(line) * stride);
    };
    if (start_of(size_.height - 1) + used > bytes_.size()) {
      const bool unpadded =
          bytes_.size() == pixels_ + (used * static_cast<std::size_t>(size_.height));
      throw Error(std::string(kCutShort) +
                  (unpadded ? ": its rows are not padded to a multiple of 4 bytes" : ""));
    }

    Image image(size_);
    for (int line = 0; line < size_.height; ++line) {
      progress.report(line, size_.height);
      const std::span<Rgba> row = image.row(row_of(line));
      for (std::size_t x = 0; x < row.size(); ++x) {
        row[x] = bits_ <= 8 ? indexed(start_of(line), x)
                            : unmask(field(start_of(line) + (x * bits_ / 8), bits_ / 8));
      }
    }
    return image;
  }

  /// Calls put(x, line, colour) for each pixel that the runs give.
  template <class Put>
  void walk_runs(Put put) const {
    enum Escape : u8 { kEndOfLine, kEndOfPicture, kMove };
    i64 x = 0;
    int line = 0;
    for (std::size_t at = pixels_; line < size_.height;) {
      const u32 count = field(at, 1);
      const u32 code = field(at + 1, 1);
      at += 2;
      if (count > 0) {
        for (u32 i = 0; i < count; ++i) put(x++, line, indexed(at - 1, i % (8 / bits_)));
      } else if (code == kEndOfLine) {
        x = 0;
        ++line;
      } else if (code == kEndOfPicture) {
        return;
      } else if (code == kMove) {
        x += field(at, 1);
        line += static_cast<int>(field(at + 1, 1));
        at += 2;
      } else {
        for (u32 i = 0; i < code; ++i) put(x++, line, indexed(at, i));
        at += std::size_t{((code * bits_) + 15) / 16} * 2;
      }
    }
  }

  [[nodiscard]] Image read_runs() const {
    walk_runs([](i64, int, Rgba) {});  // Finds a truncation before memory is taken.
    Image image(size_);
    for (int y = 0; y < size_.height; ++y) std::ranges::fill(image.row(y), palette_[0]);
    walk_runs([&](i64 x, int line, Rgba colour) {
      if (x < size_.width) image(static_cast<int>(x), row_of(line)) = colour;
    });
    return image;
  }

  const InputFile* file_;
  std::string bytes_;  ///< Only the first, until the size is known to be within the limits.
  std::size_t pixels_;
  std::size_t header_;
  Size size_;
  bool top_down_ = false;
  u32 bits_ = 0;
  u32 compression_ = kNone;
  std::array<Rgba, 256> palette_{};
  std::array<u32, 4> masks_{};
  bool seen_alpha_ = false;
};

}  // namespace

Decoded decode_bmp(const InputFile& file, Progress& progress) {
  return BmpReader(file).read(progress);
}

}  // namespace gridlens
