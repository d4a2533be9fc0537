// TIFF through libtiff itself. libvips refuses tiled planes, 12-bit samples, halves and doubles,
// and misreads plain YCbCr and premultiplied floats.
#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "app/io/codecs/tiff_file.hpp"
#include "app/io/decoding/row_converter.hpp"

namespace gridlens {
namespace {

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

  /// Floats as they are. Integers span the range of an integer Sample, and are fractions of
  /// white() in a float.
  template <class Sample>
  [[nodiscard]] Sample value_at(const u8* row, std::size_t index) const {
    if constexpr (std::is_same_v<Sample, u8>) {
      return row[index];
    } else if constexpr (std::is_same_v<Sample, u16>) {
      const u64 word = bits_at(row, index);
      return static_cast<u16>(bits == 16 ? word : ((word * 65535) + (most() / 2)) / most());
    } else {
      const u64 word = bits_at(row, index);
      if (!floats) {
        const bool negative = is_signed && word > most() / 2;
        return static_cast<float>(
            static_cast<double>(static_cast<i64>(negative ? word | ~most() : word)) / white());
      }
      if (bits == 64) return static_cast<float>(std::bit_cast<double>(word));
      return bits == 32 ? std::bit_cast<float>(static_cast<u32>(word))
                        : widen_half(static_cast<u16>(word));
    }
  }

  /// Whether they are integers that 16 unsigned bits would not hold.
  [[nodiscard]] bool wide() const { return !floats && (is_signed || bits > 16); }
  /// Past 16 bits it is a power of two, so that dividing by it loses nothing.
  [[nodiscard]] double white() const {
    return static_cast<double>((most() >> (is_signed ? 1 : 0)) + (bits > 16 ? 1 : 0));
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
  bool floats;
};

/// Gathers rows of whole pixels from strips or tiles, in one plane or several.
class TiffReader {
 public:
  TiffReader(const InputFile& file, int page)
      : file_(&file),
        tiff_(file, page),
        size_(checked_size(tiff_.field<u32>(TIFFTAG_IMAGEWIDTH),
                           tiff_.field<u32>(TIFFTAG_IMAGELENGTH))),
        coding_{tiff_.field(TIFFTAG_BITSPERSAMPLE),
                tiff_.field(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_INT,
                tiff_.field(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP},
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
    int depth = coding_.bits > 8 ? 16 : 8;
    if (coding_.floats) depth = 32;
    admit(size_, coding_.wide() ? 32 : depth, progress);
    const int orientation = tiff_.field(TIFFTAG_ORIENTATION);
    const bool colour_coded = meaning_ == PHOTOMETRIC_CIELAB || meaning_ == PHOTOMETRIC_PALETTE ||
                              meaning_ == PHOTOMETRIC_SEPARATED;
    Decoded decoded;
    if (colours() == 0) {
      decoded.image = Image(size_);
      read_by_libtiff(decoded.image, orientation);
      decoded.tag(tiff_.profile());
    } else if (coding_.floats || (coding_.wide() && !colour_coded)) {
      decoded = read_samples<float>(SampleType::kFloat, progress);
      if (!coding_.floats) keep_integers(decoded);
    } else if (coding_.bits == 8 && meaning_ != PHOTOMETRIC_CIELAB) {
      decoded = read_samples<u8>(SampleType::kByte, progress);
    } else {
      decoded = read_samples<u16>(SampleType::kShort, progress);
      if (coding_.bits <= 8) decoded.image.deepen(Samples::kBytes);
    }
    decoded.depth = depth;
    decoded.layers = tiff_.pages();
    tiff_.describe(decoded.traits);
    if (coding_.bits == 64) decoded.traits.extras.emplace_back("the precision of 64-bit floats");
    if (colours() > 0 && bands_ > colours() + (has_alpha() ? 1 : 0)) {
      decoded.traits.extras.emplace_back("channels beside the colours");
    }
    decoded.turn(orientation);
    return decoded;
  }

 private:
  /// How many of a pixel's samples are its colour; 0 for the kinds that are left to libtiff.
  [[nodiscard]] int colours() const {
    int count = 0;
    if (meaning_ <= PHOTOMETRIC_MINISBLACK) count = 1;
    if (meaning_ == PHOTOMETRIC_RGB) count = 3;
    if (meaning_ == PHOTOMETRIC_PALETTE && !coding_.floats && coding_.bits <= 16) count = 1;
    if (meaning_ == PHOTOMETRIC_CIELAB && !coding_.floats && bands_ <= 4) count = 3;
    if (meaning_ == PHOTOMETRIC_SEPARATED && !coding_.floats) count = 4;
    const bool coded = coding_.floats
                           ? coding_.bits == 16 || coding_.bits == 32 || coding_.bits == 64
                           : coding_.bits >= (coding_.is_signed ? 2U : 1U) && coding_.bits <= 32;
    constexpr int kMostBands = 32;
    return coded && bands_ >= count && bands_ <= kMostBands ? count : 0;
  }

  [[nodiscard]] bool has_alpha() const {
    return bands_ > colours() && tiff_.first_extra() != EXTRASAMPLE_UNSPECIFIED;
  }

  /// Notes how the floats become the file's integers again. Those of 32 bits that would fit 16, as
  /// labels do, get the scale of 16, so that a PNG can hold them too.
  void keep_integers(Decoded& decoded) const {
    Image& image = decoded.image;
    WideIntegers& integers = decoded.traits.integers.emplace(
        WideIntegers{static_cast<int>(std::max<std::size_t>(std::bit_ceil(coding_.bits), 8)),
                     coding_.is_signed, coding_.white()});
    const auto each_pixel = [&](auto use) {
      for (int y = 0; y < image.height(); ++y) {
        std::for_each_n(image.floats().row(y), image.width(), use);
      }
    };
    float largest = 0;
    each_pixel([&](Colour c) {
      largest = std::max({largest, std::abs(c[0]), std::abs(c[1]), std::abs(c[2])});
    });
    if (largest * integers.white > 0x1p24) {
      decoded.traits.extras.emplace_back("the lowest bits of its 32-bit integers");
    }
    if (coding_.bits > 16 && largest * integers.white <= 65535) {
      const auto scale = static_cast<float>(integers.white);
      each_pixel([&](Colour& c) { c = with_alpha_of(c * scale / 65535.F, c); });
      integers.white = 65535;
    }
    image.deepen(Samples::kCodes);
    round_to_bytes(image);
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

  void read_stacked_row(u32 y, void* bytes, std::size_t length) const {
    const std::size_t rows_before =
        static_cast<std::size_t>(i64{tiff_.pages_before()} * size_.height) + y;
    const auto wanted = static_cast<i64>(length);
    if (file_->read(TIFFGetStrileOffset(tiff_.get(), 0) + (rows_before * length), bytes, length) <
        wanted) {
      throw Error(kCutShort);
    }
    const std::size_t width = coding_.bits / 8;
    for (std::size_t at = 0;
         TIFFIsByteSwapped(tiff_.get()) != 0 && width > 1 && at + width <= length; at += width) {
      std::reverse(static_cast<u8*>(bytes) + at, static_cast<u8*>(bytes) + at + width);
    }
  }

  void decode_chunk(Index corner, int plane, void* bytes, std::size_t length) const {
    TIFF* const tiff = tiff_.get();
    const auto x = static_cast<u32>(corner.x);
    const auto y = static_cast<u32>(corner.y);
    const auto sample = static_cast<u16>(plane);
    const auto room = static_cast<tmsize_t>(length);
    if (tiff_.pages_before() > 0 && planes_ == 1) {
      read_stacked_row(y, bytes, length);
    } else if (TIFFIsTiled(tiff) != 0) {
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
  Decoded read_samples(SampleType type, Progress& progress) const {
    constexpr int kRows = 64;
    RowLayout layout{.sample = type, .colours = colours(), .bands = bands_, .alpha = has_alpha()};
    layout.inverted = meaning_ == PHOTOMETRIC_MINISWHITE;
    layout.premultiplied = tiff_.first_extra() == EXTRASAMPLE_ASSOCALPHA;
    layout.lab = meaning_ == PHOTOMETRIC_CIELAB;
    const RowConverter convert(layout, tiff_.profile());
    Decoded decoded = convert.start(size_, progress);
    Image& image = decoded.image;
    std::vector<Rgba> palette;
    if (meaning_ == PHOTOMETRIC_PALETTE) {
      palette = read_palette();
      image.deepen(Samples::kBytes);
      decoded.traits.grey = false;
      decoded.tag(tiff_.profile());
    }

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
        if (!palette.empty()) look_up(rows.row(y), palette, image.row(top + y));
      });
    }
    return decoded;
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

  /// The indices have been spread over the range of a Sample. Alpha stays as it is.
  template <class Sample>
  void look_up(const Sample* indices, std::span<const Rgba> palette, std::span<Rgba> row) const {
    constexpr u64 kMost = sizeof(Sample) == 1 ? 255 : 65535;
    for (Rgba& pixel : row) {
      const Rgba colour =
          palette[((static_cast<u64>(*indices) * coding_.most()) + (kMost / 2)) / kMost];
      pixel = {colour.r, colour.g, colour.b, pixel.a};
      indices += bands_;
    }
  }

  [[nodiscard]] std::vector<Rgba> read_palette() const {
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
    RowConverter({.sample = SampleType::kShort})(samples.data(), colours);
    return colours;
  }

  const InputFile* file_;
  Tiff tiff_;
  Size size_;
  Coding coding_;
  int bands_;
  int planes_;
  u16 meaning_;
};

}  // namespace

Decoded decode_tiff(const InputFile& file, Progress& progress) {
  return TiffReader(file, progress.layer).read(progress);
}

}  // namespace gridlens
