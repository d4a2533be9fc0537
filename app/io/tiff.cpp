// TIFF through libtiff itself. libvips refuses tiled planes, 12-bit samples, halves and doubles,
// and misreads plain YCbCr and premultiplied floats.
#include <fmt/core.h>
#include <tbb/parallel_for.h>
#include <tiffio.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "app/io/decoders.hpp"
#include "app/io/orientation.hpp"
#include "app/io/row_converter.hpp"

namespace gridlens {
namespace {

/// An open file, at one of its pages.
class Tiff {
 public:
  Tiff(const InputFile& file, int page) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
        TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    const auto fail = [](TIFF*, void* context, const char*, const char* format, va_list arguments) {
      Cause& cause = static_cast<Tiff*>(context)->cause_;
      if (cause.front() == 0) std::vsnprintf(cause.data(), cause.size(), format, arguments);
      return 1;
    };
    const auto warn = [](TIFF*, void* context, const char*, const char* format, va_list) {
      static_cast<Tiff*>(context)->undeclared_ |=
          std::strstr(format, "ExtraSamples doesn't match") != nullptr;
      return 1;
    };
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), fail, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), warn, this);
    tiff_.reset(TIFFOpenExt(file.neutral_path().c_str(), "rm", options.get()));  // Not mapped.
    require(tiff_ != nullptr);
    pages_ = std::max(static_cast<int>(TIFFNumberOfDirectories(get())), 1);
    cause_ = {};
    page = std::min(page, pages_ - 1);
    if (page > 0) require(TIFFSetDirectory(get(), static_cast<tdir_t>(page)) != 0);
  }

  [[nodiscard]] int pages() const { return pages_; }

  [[nodiscard]] TIFF* get() const { return tiff_.get(); }

  void require(bool succeeded) const {
    if (succeeded) return;
    std::string_view cause = cause_.data();
    if (cause.starts_with('/')) cause.remove_prefix(std::min(cause.find(": ") + 2, cause.size()));
    throw Error(fmt::format("the TIFF data is damaged, cut short or of a rare kind ({})", cause));
  }

  template <class Value = u16>
  [[nodiscard]] Value field(u32 tag, Value otherwise = 0) const {
    TIFFGetFieldDefaulted(get(), tag, &otherwise);
    return otherwise;
  }

  template <class Count, class Item>
  [[nodiscard]] std::span<const Item> list(u32 tag) const {
    Count count = 0;
    const Item* items = nullptr;
    TIFFGetField(get(), tag, &count, &items);
    return {items, count};
  }

  /// What the sample after the colours is. One that the file does not mention is alpha, as OpenCV
  /// means it.
  [[nodiscard]] u16 first_extra() const {
    const std::span<const u16> extras = list<u16, u16>(TIFFTAG_EXTRASAMPLES);
    return undeclared_ || extras.empty() ? EXTRASAMPLE_UNASSALPHA : extras.front();
  }

 private:
  using Cause = std::array<char, 200>;
  Cause cause_{};
  bool undeclared_ = false;
  int pages_ = 1;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

/// How one number is stored.
struct Coding {
  /// Of a row, in which numbers that are no whole bytes are packed from the highest bit down.
  [[nodiscard]] u64 bits_at(const u8* row, std::size_t index) const {
    u64 word = 0;
    if (bits % 8 == 0) {
      std::memcpy(&word, row + (index * bits / 8), bits / 8);
      return word;
    }
    const std::size_t end = (index + 1) * bits;
    for (std::size_t at = index * bits / 8; at * 8 < end; ++at) word = (word << 8) | row[at];
    return (word >> (-end % 8)) & most();
  }

  /// Floats as they are; integers over the whole range of a Sample, the negative ones as 0.
  template <class Sample>
  [[nodiscard]] Sample value_at(const u8* row, std::size_t index) const {
    if constexpr (std::is_same_v<Sample, u8>) {
      return row[index];
    } else if constexpr (std::is_same_v<Sample, u16>) {
      const u64 word = bits_at(row, index);
      if (bits == 16 && !is_signed) return static_cast<u16>(word);
      const u64 top = most() >> (is_signed ? 1 : 0);
      return word > top ? 0 : static_cast<u16>(((word * 65535) + (top / 2)) / top);
    } else {
      const u64 word = bits_at(row, index);
      if (bits == 64) return static_cast<float>(std::bit_cast<double>(word));
      return bits == 32 ? std::bit_cast<float>(static_cast<u32>(word))
                        : widen_half(static_cast<u16>(word));
    }
  }

  static float widen_half(u32 half) {
    const u32 sign = (half & 0x8000U) << 16;
    const u32 rest = (half & 0x7FFFU) << 13;
    if ((half & 0x7C00U) == 0x7C00U) return std::bit_cast<float>(sign | rest | 0x7F800000U);
    return std::bit_cast<float>(sign | rest) * 0x1p112F;
  }

  [[nodiscard]] u64 most() const { return (u64{1} << bits) - 1; }

  std::size_t bits;
  bool is_signed;
};

/// Gathers rows of whole pixels from strips or tiles, in one plane or several.
class TiffReader {
 public:
  TiffReader(const InputFile& file, int page)
      : tiff_(file, page),
        size_(checked_size(tiff_.field<u32>(TIFFTAG_IMAGEWIDTH),
                           tiff_.field<u32>(TIFFTAG_IMAGELENGTH))),
        coding_{tiff_.field(TIFFTAG_BITSPERSAMPLE),
                tiff_.field(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_INT},
        floats_(tiff_.field(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP),
        bands_(tiff_.field(TIFFTAG_SAMPLESPERPIXEL)),
        planes_(tiff_.field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE ? bands_ : 1),
        meaning_(tiff_.field<u16>(TIFFTAG_PHOTOMETRIC,
                                  bands_ < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB)) {
    if (tiff_.field(TIFFTAG_SAMPLEFORMAT) >= SAMPLEFORMAT_COMPLEXINT) {
      throw Error("its samples are complex numbers, which are not colours");
    }
    if (meaning_ == PHOTOMETRIC_YCBCR && tiff_.field(TIFFTAG_COMPRESSION) == COMPRESSION_JPEG &&
        planes_ == 1) {
      TIFFSetField(tiff_.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
      meaning_ = PHOTOMETRIC_RGB;
    }
  }

  Decoded read(Progress& progress) {
    admit(size_, progress);
    const int orientation = tiff_.field(TIFFTAG_ORIENTATION);
    Image image(size_);
    if (colours() == 0) {
      read_by_libtiff(image, orientation);
    } else if (floats_) {
      read_samples<float>(image, SampleType::kFloat, progress);
    } else if (coding_.bits == 8 && !coding_.is_signed && meaning_ != PHOTOMETRIC_CIELAB) {
      read_samples<u8>(image, SampleType::kByte, progress);
    } else {
      read_samples<u16>(image, SampleType::kShort, progress);
    }
    const int depth = coding_.bits > 8 ? 16 : 8;
    return {upright(std::move(image), orientation), floats_ ? 32 : depth, tiff_.pages()};
  }

 private:
  /// How many of a pixel's samples are its colour; 0 for the kinds that are left to libtiff.
  [[nodiscard]] int colours() const {
    int count = 0;
    if (meaning_ <= PHOTOMETRIC_MINISBLACK) count = 1;
    if (meaning_ == PHOTOMETRIC_RGB) count = 3;
    if (meaning_ == PHOTOMETRIC_PALETTE && !floats_ && coding_.bits <= 16) count = 1;
    if (meaning_ == PHOTOMETRIC_CIELAB && !floats_ && bands_ <= 4) count = 3;
    if (meaning_ == PHOTOMETRIC_SEPARATED && !floats_) count = 4;
    const bool coded = floats_
                           ? coding_.bits == 16 || coding_.bits == 32 || coding_.bits == 64
                           : coding_.bits >= (coding_.is_signed ? 2U : 1U) && coding_.bits <= 32;
    constexpr int kMostBands = 32;
    return coded && bands_ >= count && bands_ <= kMostBands ? count : 0;
  }

  /// YCbCr and the like. Asked for the orientation that the file has, libtiff turns nothing.
  void read_by_libtiff(Image& image, int orientation) const {
    Rgba* const packed = image.view().data;
    tiff_.require(TIFFReadRGBAImageOriented(tiff_.get(), static_cast<u32>(size_.width),
                                            static_cast<u32>(size_.height),
                                            reinterpret_cast<u32*>(packed), orientation, 1) != 0);
    for (int y = size_.height - 1; y > 0; --y) {  // Its rows have no padding.
      std::memmove(image.row(y).data(), packed + (i64{y} * size_.width), image.row(y).size_bytes());
    }
  }

  /// The pixels that are decoded at once: a tile, a plane's strip, or else a row.
  [[nodiscard]] Size chunk() const {
    if (TIFFIsTiled(tiff_.get()) != 0) {
      const Size tile =
          checked_size(tiff_.field<u32>(TIFFTAG_TILEWIDTH), tiff_.field<u32>(TIFFTAG_TILELENGTH));
      if (tile.area() > std::max<i64>(4 * size_.area(), 1 << 24)) {
        throw Error("its tiles are far larger than the picture");
      }
      return tile;
    }
    const i64 rows = planes_ > 1 ? tiff_.field<u32>(TIFFTAG_ROWSPERSTRIP) : 1;
    return {size_.width, static_cast<int>(std::clamp<i64>(rows, 1, size_.height))};
  }

  void decode_chunk(Index corner, int plane, void* bytes, std::size_t length) const {
    TIFF* const tiff = tiff_.get();
    const auto x = static_cast<u32>(corner.x);
    const auto y = static_cast<u32>(corner.y);
    const auto sample = static_cast<u16>(plane);
    const auto room = static_cast<tmsize_t>(length);
    if (TIFFIsTiled(tiff) != 0) {
      tiff_.require(TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, x, y, 0, sample), bytes, room) >
                    0);
    } else if (planes_ > 1) {
      tiff_.require(TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, y, sample), bytes, room) > 0);
    } else {
      tiff_.require(TIFFScanlineSize(tiff) <= room && TIFFReadScanline(tiff, bytes, y, 0) > 0);
    }
  }

  /// Fills `rows`, whose width is in samples, with the picture's from `top` on.
  template <class Sample>
  void gather(int top, View<Sample> rows, HostBuffer& buffer) const {
    const Size part = chunk();
    const int together = bands_ / planes_;
    const std::size_t row_bytes =
        ((static_cast<std::size_t>(part.width * together) * coding_.bits) + 7) / 8;
    const std::size_t length = row_bytes * static_cast<std::size_t>(part.height);
    auto* const bytes = static_cast<u8*>(buffer.reserve(length));
    const Size chunks = tiles_over({size_.width, rows.height}, part);
    for (int i = 0; i < chunks.area() * planes_; ++i) {
      const int plane = i % planes_;
      const Index corner{i / planes_ % chunks.width * part.width,
                         i / planes_ / chunks.width * part.height};
      decode_chunk({corner.x, top + corner.y}, plane, bytes, length);
      const auto count =
          static_cast<std::size_t>(std::min(part.width, size_.width - corner.x) * together);
      for (int y = 0; y < std::min(part.height, rows.height - corner.y); ++y) {
        const u8* const from = bytes + (static_cast<std::size_t>(y) * row_bytes);
        Sample* to = &rows((corner.x * bands_) + plane, corner.y + y);
        for (std::size_t n = 0; n < count; ++n, to += planes_) {
          *to = coding_.value_at<Sample>(from, n);
        }
      }
    }
  }

  template <class Sample>
  void read_samples(Image& image, SampleType type, Progress& progress) const {
    constexpr int kRows = 64;
    const std::span<const char> profile = tiff_.list<u32, char>(TIFFTAG_ICCPROFILE);

    RowLayout layout{.sample = type,
                     .colours = colours(),
                     .bands = bands_,
                     .alpha = bands_ > colours() && tiff_.first_extra() != EXTRASAMPLE_UNSPECIFIED};
    layout.inverted = meaning_ == PHOTOMETRIC_MINISWHITE;
    layout.premultiplied = tiff_.first_extra() == EXTRASAMPLE_ASSOCALPHA;
    layout.lab = meaning_ == PHOTOMETRIC_CIELAB;
    RowConverter convert(layout, {profile.data(), profile.size()});
    if (meaning_ == PHOTOMETRIC_PALETTE) {
      convert.look_up_in(palette({profile.data(), profile.size()}));
    }

    if (coding_.bits > 8) image = image_for(size_, convert.samples(), progress);

    const int height = std::min(round_up(kRows, chunk().height), size_.height);
    const int length = size_.width * bands_;
    HostBuffer samples;
    HostBuffer buffer;
    samples.reserve(sizeof(Sample) * static_cast<std::size_t>(Size{length, height}.area()));
    for (int top = 0; top < size_.height; top += height) {
      progress.report(top, size_.height);
      const View<Sample> rows{static_cast<Sample*>(samples.data()), length,
                              std::min(height, size_.height - top), length};
      gather(top, rows, buffer);
      tbb::parallel_for(0, rows.height, [&](int y) {
        if (layout.lab) unsign_lab(std::span(rows.row(y), static_cast<std::size_t>(length)));
        convert(rows.row(y), image, top + y);
      });
    }
  }

  /// TIFF's a and b are signed; a profile's have 0 at 0x8080.
  template <class Sample>
  void unsign_lab(std::span<Sample> row) const {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const auto band = static_cast<int>(i) % bands_;
      if (band != 1 && band != 2) continue;
      const auto word = static_cast<u32>(row[i]);
      const u32 offset = (coding_.bits == 8 ? word & 0xFF00U : word) ^ 0x8000U;
      row[i] = static_cast<Sample>(std::min(offset * 257 / 256, 65535U));
    }
  }

  [[nodiscard]] std::vector<Rgba> palette(std::string_view profile) const {
    std::array<const u16*, 3> maps{};
    if (TIFFGetField(tiff_.get(), TIFFTAG_COLORMAP, maps.data(), &maps[1], &maps[2]) == 0) {
      throw Error("the palette is missing");
    }
    std::vector<u16> samples(3 * (coding_.most() + 1));
    for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = maps[i % 3][i / 3];
    // Some writers store 8 bits where 16 belong.
    const int scale = std::ranges::max(samples) < 256 ? 257 : 1;
    for (u16& sample : samples) sample = static_cast<u16>(sample * scale);
    std::vector<Rgba> colours(samples.size() / 3);
    RowConverter({.sample = SampleType::kShort}, profile)(samples.data(), colours);
    return colours;
  }

  Tiff tiff_;
  Size size_;
  Coding coding_;
  bool floats_;
  int bands_;
  int planes_;
  u16 meaning_;
};

}  // namespace

Decoded decode_tiff(const InputFile& file, Progress& progress) {
  return TiffReader(file, progress.layer).read(progress);
}

}  // namespace gridlens
