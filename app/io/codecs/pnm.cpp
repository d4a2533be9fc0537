// Netpbm's P1 to P6, and PFM. The reader is ours because libvips misreads odd maxvals and plain
// PBM.
#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>
#include <cmath>

#include <vector>

#include "app/io/decoding/decoders.hpp"
#include "app/io/decoding/row_converter.hpp"
#include "gpu/core/support/error.hpp"

namespace gridlens {
namespace {

class PnmReader {
 public:
  explicit PnmReader(std::string_view bytes)
      : rest_(bytes.substr(bytes.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0)) {
    byte();
    const u8 kind = byte();
    floats_ = kind == 'F' || kind == 'f';
    plain_ = kind <= '3';
    bitmap_ = kind == '1' || kind == '4';
    colours_ = kind == '3' || kind == '6' || kind == 'F' ? 3 : 1;
    const u32 width = number();
    size_ = checked_size(width, number());
    if (!floats_ && !bitmap_) most_ = number();
  }

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] int depth() const {
    if (floats_) return 32;
    return most_ > 255 ? 16 : 8;
  }

  Decoded read(Progress& progress) {
    Decoded decoded = floats_ ? read_floats(progress) : read_integers(progress);
    decoded.traits.grey = colours_ == 1;
    return decoded;
  }

 private:
  Decoded read_integers(Progress& progress) {
    if (most_ < 1 || most_ > 65535) throw Error(fmt::format("a maxval of {} is not valid", most_));
    start_raster(most_ > 255 ? 2 : 1);

    const bool deep = most_ > 255;
    Decoded decoded{image_for(size_, deep ? Samples::kCodes : Samples::kBytes, progress),
                    deep ? 16 : 8};
    Image& image = decoded.image;
    const auto code = [&](u32 value) {
      return most_ == 255 ? static_cast<u8>(value) : to_byte(value, most_);
    };
    const auto unit = [&](u32 value) {
      return static_cast<float>(value) / static_cast<float>(most_);
    };
    for (int y = 0; y < size_.height; ++y) {
      progress.report(y, size_.height);
      bit_ = 0;
      for (int x = 0; x < size_.width; ++x) {
        const u32 red = sample();
        const u32 green = colours_ == 1 ? red : sample();
        const u32 blue = colours_ == 1 ? red : sample();
        image(x, y) = {code(red), code(green), code(blue), 255};
        if (image.deep()) image.floats()(x, y) = Colour{unit(red), unit(green), unit(blue), 1};
      }
    }
    return decoded;
  }

  /// The scale's sign gives the byte order. The bottom row comes first.
  Decoded read_floats(Progress& progress) {
    while (!rest_.empty() && std::isspace(static_cast<u8>(rest_.front())) != 0) byte();
    if (rest_.starts_with('+')) byte();
    double scale = 0;
    rest_ = {std::from_chars(rest_.begin(), rest_.end(), scale).ptr, rest_.end()};
    if (!std::isnormal(scale)) throw Error("the PFM header has no scale");
    start_raster(sizeof(float));

    const RowConverter convert(
        {.sample = SampleType::kFloat, .colours = colours_, .bands = colours_});
    Decoded decoded{image_for(size_, Samples::kLight, progress), 32};
    std::vector<float> row(static_cast<std::size_t>(size_.width * colours_));
    for (int y = 0; y < size_.height; ++y) {
      progress.report(y, size_.height);
      for (float& sample : row) {
        const u32 word = little_endian(rest_, 0, sizeof sample);
        sample = std::bit_cast<float>(scale < 0 ? word : __builtin_bswap32(word));
        rest_.remove_prefix(sizeof sample);
      }
      convert(row.data(), decoded.image, size_.height - 1 - y);
    }
    return decoded;
  }

  u8 byte() {
    if (rest_.empty()) throw Error(kCutShort);
    const char first = rest_.front();
    rest_.remove_prefix(1);
    return static_cast<u8>(first);
  }

  void skip_comment() {
    if (!rest_.starts_with('#')) return;
    rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
  }

  /// The next digit after white space and comments.
  u32 digit() {
    while (true) {
      skip_comment();
      const u8 next = byte();
      if (std::isdigit(next) != 0) return next - u32{'0'};
      if (std::isspace(next) == 0) throw Error("there is something else where a number belongs");
    }
  }

  u32 number() {
    u32 value = digit();
    while (!rest_.empty() && std::isdigit(static_cast<u8>(rest_.front())) != 0) {
      if (value > 100'000'000) throw Error("a number in it is too large");
      value = (10 * value) + digit();
    }
    return value;
  }

  /// Makes sure that the pixels can be there before memory is taken for them.
  void start_raster(std::size_t sample_bytes) {
    auto bytes = static_cast<std::size_t>(size_.area() * colours_);
    if (!plain_) {
      bytes *= sample_bytes;
      if (bitmap_) bytes = static_cast<std::size_t>(tiles_over(size_, {8, 1}).area());
      // One white-space byte ends the header. Text mode on Windows makes it two, which only the
      // file's length can tell from a first sample of 10.
      skip_comment();
      if (rest_.starts_with("\r\n") && rest_.size() == bytes + 2) byte();
      byte();
    }
    if (rest_.size() < bytes) throw Error(kCutShort);
  }

  u32 packed_bit() {
    if (bit_ % 8 == 0) bits_ = byte();
    return (bits_ >> (7 - (bit_++ % 8))) & 1U;
  }

  u32 sample() {
    if (bitmap_) return (plain_ ? digit() : packed_bit()) == 0 ? 1 : 0;
    u32 value = plain_ ? number() : byte();
    if (!plain_ && most_ > 255) value = (value << 8) | byte();
    if (value > most_) {
      throw Error(fmt::format("a sample of {} is above the maxval of {}", value, most_));
    }
    return value;
  }

  std::string_view rest_;
  Size size_;
  bool floats_ = false;
  bool plain_ = false;
  bool bitmap_ = false;
  int colours_ = 1;
  u32 most_ = 1;
  u32 bits_ = 0;
  u32 bit_ = 0;
};

}  // namespace

Decoded decode_pnm(const InputFile& file, Progress& progress) {
  const std::string start = file.first(kHeaderRoom);
  const PnmReader header(start);
  admit(header.size(), header.depth(), progress);
  return PnmReader(file.all()).read(progress);
}

}  // namespace gridlens
