// DirectDraw surfaces in BC1 to BC5, or in plain pixels. Only the largest mipmap is read.
#include <array>
#include <bit>
#include <cstring>

#include "app/io/decoding/decoders.hpp"
#include "gpu/core/pixels/bc1_block.hpp"

namespace gridlens {
namespace {

using Tile = std::array<Rgba, kBc1Pixels>;

enum class Coding : u8 { kPlain, kBc1, kBc2, kBc3, kBc4, kBc5 };

struct NamedCoding {
  std::string_view name;
  u32 dxgi_format;  ///< The first of three: typeless, plain, and sRGB or signed.
  Coding coding;
};

constexpr std::array kCodings{
    NamedCoding{"DXT1", 70, Coding::kBc1}, NamedCoding{"DXT3", 73, Coding::kBc2},
    NamedCoding{"DXT5", 76, Coding::kBc3}, NamedCoding{"ATI1", 79, Coding::kBc4},
    NamedCoding{"BC4U", 79, Coding::kBc4}, NamedCoding{"ATI2", 82, Coding::kBc5},
    NamedCoding{"BC5U", 82, Coding::kBc5}};

template <class Block>
Block block_at(const char* bytes) {
  Block block{};
  std::memcpy(&block, bytes, sizeof block);
  return block;
}

/// Only BC1 itself has a mode with three colours and a clear one.
Tile colours_of(const Bc1Block& block, bool may_be_clear) {
  std::array palette = block.palette();
  if (may_be_clear && block.first <= block.second) {
    palette[2] = packed((unpacked(palette[0]) + unpacked(palette[1])) / 2.F);
    palette[3] = {};
  }
  Tile tile{};
  for (u32 i = 0; i < tile.size(); ++i) tile[i] = palette[(block.indices >> (2 * i)) & 3U];
  return tile;
}

/// One channel: two ends, and three bits for each pixel.
u8 ramp_value(u64 block, u32 pixel) {
  const u64 first = block & 255U;
  const u64 second = (block >> 8) & 255U;
  const u64 index = (block >> (16 + (3 * pixel))) & 7U;
  const u64 steps = first > second ? 7 : 5;
  if (index < 2) return static_cast<u8>(index == 0 ? first : second);
  if (index > steps) return index == 6 ? 0 : 255;
  return static_cast<u8>((((steps + 1 - index) * first) + ((index - 1) * second)) / steps);
}

Tile tile_at(const char* bytes, Coding coding) {
  if (coding == Coding::kBc1) return colours_of(block_at<Bc1Block>(bytes), true);
  const auto first = block_at<u64>(bytes);
  Tile tile = coding <= Coding::kBc3 ? colours_of(block_at<Bc1Block>(bytes + 8), false) : Tile{};
  for (u32 i = 0; i < tile.size(); ++i) {
    const u8 value = ramp_value(first, i);
    if (coding == Coding::kBc2) tile[i].a = static_cast<u8>(((first >> (4 * i)) & 15U) * 17);
    if (coding == Coding::kBc3) tile[i].a = value;
    if (coding == Coding::kBc4) tile[i] = {value, value, value, 255};
    if (coding == Coding::kBc5) tile[i] = {value, ramp_value(block_at<u64>(bytes + 8), i), 0, 255};
  }
  return tile;
}

class Dds {
 public:
  explicit Dds(const InputFile& file)
      : header_(file.first(148)), size_(checked_size(field(16), field(12))) {
    constexpr u32 kNamed = 4;
    constexpr u32 kHasAlpha = 3;
    constexpr u32 kLuminance = 0x20000;
    if ((field(80) & kNamed) != 0) {
      read_name();
      return;
    }
    grey_ = (field(80) & kLuminance) != 0;
    pixel_bytes_ = field(88) / 8;
    masks_ = {field(92), field(grey_ ? 92 : 96), field(grey_ ? 92 : 100),
              (field(80) & kHasAlpha) != 0 ? field(104) : 0};
    if (pixel_bytes_ < 1 || pixel_bytes_ > 4) throw Error("the DDS header is damaged");
  }

  [[nodiscard]] Decoded read(const InputFile& file, Progress& progress) const {
    const bool plain = coding_ == Coding::kPlain;
    const Size cells = plain ? size_ : bc1_blocks(size_);
    const std::size_t block_bytes = coding_ == Coding::kBc1 || coding_ == Coding::kBc4 ? 8 : 16;
    const std::size_t cell_bytes = plain ? pixel_bytes_ : block_bytes;
    const std::size_t length = static_cast<std::size_t>(cells.area()) * cell_bytes;
    if (start_ + length > file.size()) throw Error(kCutShort);
    admit(size_, 8, progress);
    std::string bytes = file.part(start_, length);
    bytes.resize(length);

    Decoded decoded{Image(size_)};
    std::size_t offset = 0;
    for (int y = 0; y < cells.height; ++y) {
      progress.report(y, cells.height);
      for (int x = 0; x < cells.width; ++x, offset += cell_bytes) {
        plain ? void(decoded.image(x, y) = unmasked(little_endian(bytes, offset, cell_bytes)))
              : put(tile_at(&bytes[offset], coding_), {x, y}, decoded.image.view());
      }
    }
    decoded.traits.grey = grey_ || coding_ == Coding::kBc4;
    constexpr u32 kCubeOrVolume = 0x200200;
    if ((field(112) & kCubeOrVolume) != 0 || (start_ > 128 && field(140) > 1)) {
      decoded.traits.extras.emplace_back("more faces or slices");
    }
    if (field(28) > 1) decoded.traits.extras.emplace_back("mipmaps");
    return decoded;
  }

 private:
  [[nodiscard]] u32 field(std::size_t offset) const { return little_endian(header_, offset, 4); }

  void read_name() {
    const std::string name = header_.substr(84, 4);
    const bool extended = name == "DX10";
    const u32 format = extended ? field(128) : 0;
    if (extended) start_ = 148;
    for (const NamedCoding& known : kCodings) {
      const u32 variants = known.coding <= Coding::kBc3 ? 3 : 2;
      if (name == known.name || format - known.dxgi_format < variants) coding_ = known.coding;
    }
    if (coding_ != Coding::kPlain) return;
    if (format == 28 || format == 29) {
      masks_ = {0xFF, 0xFF00, 0xFF0000, 0xFF000000};
    } else if (format == 87 || format == 91) {
      masks_ = {0xFF0000, 0xFF00, 0xFF, 0xFF000000};
    } else {
      const bool newer = format >= 94 && format <= 99;
      throw Error(fmt::format("of DDS, BC1 to BC5 and plain 8-bit pixels are read, and this is {}",
                              newer ? "BC6H or BC7" : "another kind"));
    }
  }

  [[nodiscard]] Rgba unmasked(u32 word) const {
    std::array<u8, 4> channels{0, 0, 0, 255};
    for (std::size_t c = 0; c < 4; ++c) {
      if (masks_[c] != 0) channels[c] = to_byte(word & masks_[c], masks_[c]);
    }
    return std::bit_cast<Rgba>(channels);
  }

  static void put(const Tile& tile, Index block, View<Rgba> picture) {
    for (int i = 0; i < std::ssize(tile); ++i) {
      const int x = (block.x * kBc1Side) + (i % kBc1Side);
      const int y = (block.y * kBc1Side) + (i / kBc1Side);
      if (picture.contains(x, y)) picture(x, y) = tile[static_cast<std::size_t>(i)];
    }
  }

  std::string header_;
  Size size_;
  std::size_t start_ = 128;
  Coding coding_ = Coding::kPlain;
  std::size_t pixel_bytes_ = 4;
  std::array<u32, 4> masks_{};
  bool grey_ = false;
};

}  // namespace

Decoded decode_dds(const InputFile& file, Progress& progress) {
  return Dds(file).read(file, progress);
}

}  // namespace gridlens
