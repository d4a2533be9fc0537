// Photoshop's merged picture. stb_image knows only RGB, and takes any fourth channel for alpha, so
// it is handed each channel as a file of its own.
#include <algorithm>

#include "app/io/codecs/stb.hpp"
#include "app/io/decoding/row_converter.hpp"

namespace gridlens {
namespace {

enum Mode : u8 { kGrey = 1, kRgb = 3, kCmyk = 4, kDuotone = 8, kLab = 9 };

class Psd {
 public:
  static constexpr std::size_t kHeaderBytes = 26;

  explicit Psd(std::string_view bytes)
      : bytes_(bytes),
        channels_(big_endian(bytes, 12, 2)),
        size_(checked_size(big_endian(bytes, 18, 4), big_endian(bytes, 14, 4))),
        depth_(big_endian(bytes, 22, 2)),
        mode_(big_endian(bytes, 24, 2)) {
    if (big_endian(bytes, 4, 2) != 1) {
      throw Error("it is Photoshop's large format, PSB, which is not read");
    }
    if ((depth_ != 8 && depth_ != 16 && depth_ != 32) || colours() == 0 || channels_ < colours()) {
      throw Error(
          "of Photoshop's files, those in grey, RGB, CMYK and Lab are read, and this is none of "
          "them");
    }
  }

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] int depth() const { return static_cast<int>(depth_); }

  Decoded read(std::string_view profile, Progress& progress) {
    bytes_.remove_prefix(kHeaderBytes);
    take_section();  // The palette.
    take_section();  // The resources.
    const std::string_view layers = take_section();
    const int layer_count = layers.size() >= 6 && big_endian(layers, 0, 4) > 0
                                ? static_cast<std::int16_t>(big_endian(layers, 4, 2))
                                : 0;
    // Any other channel after the colours is a saved selection or a spot colour.
    const bool alpha = channels_ > colours() &&
                       (layer_count < 0 || layers.find("8BIMMt") != std::string_view::npos);
    const std::size_t bands = colours() + (alpha ? 1 : 0);

    std::vector<u8> samples = interleaved(bands, progress);
    const RowLayout layout{.sample = static_cast<SampleType>(depth_ / 16),
                           .colours = static_cast<int>(colours()),
                           .bands = static_cast<int>(bands),
                           .alpha = alpha,
                           .inverted = mode_ == kCmyk,
                           .lab = mode_ == kLab};
    Decoded decoded = RowConverter(layout, depth_ == 32 ? "" : profile)
                          .convert_all(samples.data(), size_, row_bytes() * bands, progress);
    if (alpha && depth_ < 32) remove_white(decoded.image);
    if (std::abs(layer_count) > 1) {
      decoded.traits.extras.emplace_back("Photoshop's separate layers");
    }
    if (channels_ > bands) decoded.traits.extras.emplace_back("channels beside the colours");
    return decoded;
  }

 private:
  [[nodiscard]] u32 colours() const {
    if (mode_ == kGrey || mode_ == kDuotone) return 1;
    if (mode_ == kRgb || mode_ == kLab) return 3;
    return mode_ == kCmyk ? 4 : 0;
  }
  [[nodiscard]] std::size_t row_bytes() const {
    return static_cast<std::size_t>(size_.width) * depth_ / 8;
  }
  [[nodiscard]] std::size_t rows() const { return static_cast<std::size_t>(size_.height); }

  std::string_view take(std::size_t length) {
    if (length > bytes_.size()) throw Error(kCutShort);
    const std::string_view taken = bytes_.substr(0, length);
    bytes_.remove_prefix(length);
    return taken;
  }
  std::string_view take_section() { return take(big_endian(take(4), 0, 4)); }

  /// The next channel's bytes, as the red of a picture.
  Image take_channel(bool packed, std::string_view row_lengths, Progress& progress) {
    std::size_t length = packed ? 0 : row_bytes() * rows();
    for (std::size_t at = 0; at < row_lengths.size(); at += 2) {
      length += big_endian(row_lengths, at, 2);
    }
    const std::string_view data = take(length);
    if (length < row_bytes() * rows() / 64) {
      throw Error("the PSD data is damaged");  // No run is so long.
    }
    std::string header = "8BPS";
    header.resize(kHeaderBytes + 14);
    put_big_endian(header, 4, 2, 1);
    put_big_endian(header, 12, 2, 1);
    put_big_endian(header, 14, 4, rows());
    put_big_endian(header, 18, 4, row_bytes());
    put_big_endian(header, 22, 2, 8);
    put_big_endian(header, 24, 2, kRgb);
    header.back() = packed ? 1 : 0;
    return decode_with_stb(header.append(row_lengths), data, progress);
  }

  /// The first channels, side by side and little-endian.
  std::vector<u8> interleaved(std::size_t bands, Progress& progress) {
    const u32 compression = big_endian(take(2), 0, 2);
    if (compression > 1) throw Error("its merged picture is compressed by ZIP, which is not read");
    const std::size_t lengths_bytes = compression == 1 ? 2 * rows() : 0;
    const std::string_view row_lengths = take(lengths_bytes * channels_);
    const std::size_t width = depth_ / 8;
    std::vector<u8> samples;
    for (std::size_t band = 0; band < bands; ++band) {
      const Image plane = take_channel(
          compression == 1, row_lengths.substr(band * lengths_bytes, lengths_bytes), progress);
      samples.resize(row_bytes() * rows() * bands);
      for (int y = 0; y < size_.height; ++y) {
        u8* const row =
            &samples[(static_cast<std::size_t>(y) * row_bytes() * bands) + (band * width)];
        for (std::size_t i = 0; i < row_bytes(); ++i) {
          row[(i / width * width * bands) + (width - 1 - (i % width))] = plane.row(y)[i].r;
        }
      }
    }
    return samples;
  }

  /// Photoshop stores the merged picture as it looks over white.
  static void remove_white(Image& image) {
    const auto straight = [](Colour c) {
      return c[3] > 0 ? with_alpha_of(within((c - (1 - c[3])) / c[3], 0, 1), c) : c;
    };
    for (int y = 0; image.deep() && y < image.height(); ++y) {
      for (Colour& c : std::span(image.floats().row(y), image.row(y).size())) c = straight(c);
    }
    for_each_pixel(image, [&](Rgba& pixel) {
      pixel = packed((straight(unpacked(pixel) / 255.F) * 255.F) + 0.5F);
    });
  }

  std::string_view bytes_;  ///< Those that are still to be read.
  u32 channels_;
  Size size_;
  u32 depth_;
  u32 mode_;
};

}  // namespace

Decoded decode_psd(const InputFile& file, Progress& progress) {
  const std::string start = file.first(Psd::kHeaderBytes);
  const Psd header(start);
  admit(header.size(), header.depth(), progress);
  const std::string bytes = file.all();
  // Each resource is "8BIM", its number, an empty name and its length.
  const auto resource = [&](std::string_view number) {
    using namespace std::string_literals;
    const std::size_t at = bytes.find("8BIM"s.append(number).append(2, '\0'));
    return at == std::string::npos
               ? ""
               : std::string_view(bytes).substr(at + 12, big_endian(bytes, at + 8, 4));
  };
  Decoded decoded = Psd(bytes).read(resource("\x04\x0F"), progress);
  if (const std::string_view stated = resource("\x03\xED");
      stated.size() >= 12 && big_endian(stated, 0, 4) > 0) {
    decoded.traits.resolution = {big_endian(stated, 0, 4) / 65536.,
                                 big_endian(stated, 8, 4) / 65536.};
  }
  return decoded;
}

}  // namespace gridlens
