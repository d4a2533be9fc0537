// AVIF through libavif. Debian 12's libheif misreads the limited range and premultiplied alpha, and
// reads no sequences.
#include <avif/avif.h>
#include <tbb/task_arena.h>

#include <bit>
#include <cmath>

#include "app/io/codecs/heif.hpp"
#include "app/io/colour/colour_tag.hpp"
#include "app/io/decoding/row_converter.hpp"

namespace gridlens {
namespace {

void require(avifResult result) {
  if (result == AVIF_RESULT_OK) return;
  if (result == AVIF_RESULT_TRUNCATED_DATA) throw Error(kCutShort);
  throw Error(fmt::format("the AVIF data is damaged, cut short or of a rare kind ({})",
                          avifResultToString(result)));
}

std::string_view text_of(const avifRWData& data) {
  return {reinterpret_cast<const char*>(data.data), data.size};
}

/// The part that is to be shown, which the file gives by its size and its centre's offset.
std::pair<Index, Size> clean_aperture(const avifImage& stored) {
  const Size whole{static_cast<int>(stored.width), static_cast<int>(stored.height)};
  const avifCleanApertureBox& box = stored.clap;
  if ((stored.transformFlags & AVIF_TRANSFORM_CLAP) == 0) return {{}, whole};
  const auto ratio = [](u32 numerator, u32 denominator) {
    return denominator == 0 ? 0 : 1. * static_cast<i32>(numerator) / denominator;
  };
  const auto within = [](double value, int least, int most) {
    return static_cast<int>(std::clamp<double>(std::round(value), least, most));
  };
  const Size size{within(ratio(box.widthN, box.widthD), 1, whole.width),
                  within(ratio(box.heightN, box.heightD), 1, whole.height)};
  const Size spare{whole.width - size.width, whole.height - size.height};
  return {{within((spare.width / 2.) + ratio(box.horizOffN, box.horizOffD), 0, spare.width),
           within((spare.height / 2.) + ratio(box.vertOffN, box.vertOffD), 0, spare.height)},
          size};
}

void turn_upright(const avifImage& stored, Decoded& decoded) {
  // As EXIF numbers them: quarter turns against the clock, and then the two mirrors.
  constexpr std::array kTurns{1, 8, 3, 6};
  if ((stored.transformFlags & AVIF_TRANSFORM_IROT) != 0) {
    decoded.turn(kTurns[stored.irot.angle % 4]);
  }
  // The box's one field has been renamed between releases.
  if ((stored.transformFlags & AVIF_TRANSFORM_IMIR) != 0) {
    decoded.turn(std::bit_cast<u8>(stored.imir) == 0 ? 4 : 2);
  }
}

/// Early encoders wrote one box of property associations for each item, where HEIF and libavif
/// want one for all. The merged box is padded, so nothing else moves.
std::string with_associations_merged(std::string file) {
  constexpr std::size_t kHeader = 16;  // Length, type, version with flags, and the count of items.
  const std::size_t type = std::string_view(file).substr(0, kHeaderRoom).find("ipma");
  if (type == std::string::npos || type < 4) return file;
  const std::size_t first = type - 4;
  for (std::size_t end = first + big_endian(file, first, 4), filled = end;
       end >= first + kHeader && end + kHeader <= file.size() &&
       file.compare(end + 4, 8, file, type, 8) == 0;) {
    const std::size_t length = big_endian(file, end, 4);
    if (length < kHeader || end + length > file.size()) break;
    put_big_endian(file, first + 12, 4,
                   big_endian(file, first + 12, 4) + big_endian(file, end + 12, 4));
    file.replace(filled, length - kHeader, file.substr(end + kHeader, length - kHeader));
    filled += length - kHeader;
    end += length;
    put_big_endian(file, first, 4, end - first);
  }
  return file;
}

class AvifReader {
 public:
  explicit AvifReader(const InputFile& file) : bytes_(with_associations_merged(file.all())) {
    decoder_->maxThreads = tbb::this_task_arena::max_concurrency();
    decoder_->strictFlags = AVIF_STRICT_DISABLED;
    decoder_->imageDimensionLimit = kMaxSide;
    require(avifDecoderSetIOMemory(decoder_.get(), reinterpret_cast<const u8*>(bytes_.data()),
                                   bytes_.size()));
    require(avifDecoderParse(decoder_.get()));
  }

  [[nodiscard]] int next() const { return decoder_->imageIndex; }
  Image frame(int layer, Progress& progress) { return pixels(layer, progress).image; }

  Decoded read(Progress& progress) {
    const int layers = decoder_->imageCount;
    Decoded decoded = pixels(std::min(progress.layer, layers - 1), progress);
    decoded.layers = layers;
    for (int i = 0; layers > 1 && i < layers; ++i) {
      avifImageTiming timing{};
      require(avifDecoderNthImageTiming(decoder_.get(), static_cast<u32>(i), &timing));
      decoded.delays_ms.push_back(
          static_cast<int>(std::min(std::round(1000 * timing.duration), 1e9)));
    }
    decoded.traits.metadata =
        Metadata(text_of(decoder_->image->exif), text_of(decoder_->image->xmp));
    decoded.traits.resolution = decoded.traits.metadata.resolution();
    if (has_brand(bytes_, "tmap")) decoded.traits.extras.emplace_back(kGainMap);
    return decoded;
  }

 private:
  Decoded pixels(int layer, Progress& progress) {
    const avifImage& stored = *decoder_->image;
    const bool deep = stored.depth > 8;
    admit(checked_size(stored.width, stored.height), deep ? 16 : 8, progress);
    progress.report(0, 1);
    require(avifDecoderNthImage(decoder_.get(), static_cast<u32>(layer)));

    avifRGBImage rgb{};
    avifRGBImageSetDefaults(&rgb, &stored);
    rgb.depth = deep ? 16 : 8;
    const std::size_t pixel_bytes = avifRGBImagePixelSize(&rgb);
    rgb.rowBytes = static_cast<u32>(rgb.width * pixel_bytes);
    HostBuffer samples;
    rgb.pixels = static_cast<u8*>(samples.reserve(std::size_t{rgb.rowBytes} * rgb.height));
    require(avifImageYUVToRGB(&stored, &rgb));

    const auto [corner, size] = clean_aperture(stored);
    u8* const first = rgb.pixels + (i64{corner.y} * rgb.rowBytes) +
                      (static_cast<std::size_t>(corner.x) * pixel_bytes);
    Decoded decoded =
        RowConverter(RowLayout::plain(deep ? SampleType::kShort : SampleType::kByte, 4))
            .convert_all(first, size, rgb.rowBytes, progress);
    decoded.traits.lossless_avif = stored.matrixCoefficients == AVIF_MATRIX_COEFFICIENTS_IDENTITY;
    decoded.traits.grey = stored.yuvFormat == AVIF_PIXEL_FORMAT_YUV400;
    tag_heif(decoded, text_of(stored.icc), {stored.colorPrimaries, stored.transferCharacteristics});
    turn_upright(stored, decoded);
    return decoded;
  }

  std::string bytes_;
  std::unique_ptr<avifDecoder, decltype(&avifDecoderDestroy)> decoder_{avifDecoderCreate(),
                                                                       avifDecoderDestroy};
};

}  // namespace

Decoded decode_avif(const InputFile& file, Progress& progress) {
  return AvifReader(file).read(progress);
}

FrameReader avif_frames(std::shared_ptr<const InputFile> file) {
  return frames_in_order<AvifReader>(std::move(file));
}

}  // namespace gridlens
