// Netpbm's P1 to P6.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "app/io/codecs.hpp"
#include "gpu/core/error.hpp"

namespace gridlens {
namespace {

class PnmReader {
 public:
  explicit PnmReader(std::string_view bytes)
      : rest_(bytes.substr(2)),
        plain_(bytes[1] <= '3'),
        bitmap_(bytes[1] == '1' || bytes[1] == '4'),
        colours_(bytes[1] == '3' || bytes[1] == '6' ? 3 : 1) {}

  Decoded read() {
    const u32 width = number();
    const u32 height = number();
    const Size size = checked_size(width, height);
    most_ = bitmap_ ? 1 : number();
    if (most_ < 1 || most_ > 65535) throw Error(fmt::format("a maxval of {} is not valid", most_));
    start_raster(size);

    Decoded decoded{Image(size), most_ > 255 ? 16 : 8};
    for (int y = 0; y < size.height; ++y) {
      bit_ = 0;
      for (Rgba& pixel : decoded.image.row(y)) {
        const u8 first = sample();
        pixel =
            colours_ == 1 ? Rgba{first, first, first, 255} : Rgba{first, sample(), sample(), 255};
      }
    }
    return decoded;
  }

 private:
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
  void start_raster(Size size) {
    auto bytes = static_cast<std::size_t>(size.area() * colours_);
    if (!plain_) {
      if (most_ > 255) bytes *= 2;
      if (bitmap_) bytes = static_cast<std::size_t>(tiles_over(size, {8, 1}).area());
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

  u8 sample() {
    if (bitmap_) return (plain_ ? digit() : packed_bit()) == 0 ? 255 : 0;
    u32 value = plain_ ? number() : byte();
    if (!plain_ && most_ > 255) value = (value << 8) | byte();
    if (value > most_) {
      throw Error(fmt::format("a sample of {} is above the maxval of {}", value, most_));
    }
    return most_ == 255 ? static_cast<u8>(value) : to_byte(value, most_);
  }

  std::string_view rest_;
  bool plain_;
  bool bitmap_;
  int colours_;
  u32 most_ = 1;
  u32 bits_ = 0;
  u32 bit_ = 0;
};

}  // namespace

Decoded decode_pnm(std::string_view bytes) { return PnmReader(bytes).read(); }

std::string encode_ppm(const Raster& raster) {
  return fmt::format("P6\n{} {}\n255\n", raster.size.width, raster.size.height)
      .append(raster.samples);
}

}  // namespace gridlens
