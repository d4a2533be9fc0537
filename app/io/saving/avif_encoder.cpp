// AVIF through libavif, in 8 or 10 bits, with full chroma and lossless alpha.
#include <avif/avif.h>
#include <tbb/task_arena.h>

#include "app/io/saving/encoders.hpp"

namespace gridlens {
namespace {

void require(avifResult result) {
  if (result != AVIF_RESULT_OK) {
    throw Error(fmt::format("it could not be encoded ({})", avifResultToString(result)));
  }
}

void fill(avifRWData& data, std::string_view bytes) {
  // It returns nothing before 1.0.
  static_cast<void>(
      std::invoke(avifRWDataSet, &data, reinterpret_cast<const u8*>(bytes.data()), bytes.size()));
}

/// libavif takes no grey samples.
template <class Sample>
void spread_grey(Raster& raster) {
  std::string spread(raster.samples.size() / static_cast<std::size_t>(raster.channels) *
                         static_cast<std::size_t>(raster.channels + 2),
                     '\0');
  auto* next = reinterpret_cast<Sample*>(spread.data());
  const std::span samples = raster.as<Sample>();
  for (std::size_t i = 0; i < samples.size(); ++i) {
    next = std::fill_n(next, raster.alpha() && i % 2 == 1 ? 1 : 3, samples[i]);
  }
  raster.samples = std::move(spread);
  raster.channels += 2;
}

}  // namespace

std::string to_avif(Raster& raster, Encoding& encoding, Progress& /*progress*/) {
  const auto width = static_cast<u32>(raster.size.width);
  const auto height = static_cast<u32>(raster.size.height);
  const std::unique_ptr<avifImage, decltype(&avifImageDestroy)> image(
      avifImageCreate(width, height, raster.depth == 8 ? 8 : kDeepAvifBits,
                      raster.grey() ? AVIF_PIXEL_FORMAT_YUV400 : AVIF_PIXEL_FORMAT_YUV444),
      avifImageDestroy);
  const bool lossless = encoding.quality == 100 && !raster.grey();
  image->matrixCoefficients =
      lossless ? AVIF_MATRIX_COEFFICIENTS_IDENTITY : AVIF_MATRIX_COEFFICIENTS_BT601;
  if (encoding.profile.empty()) {
    image->colorPrimaries = AVIF_COLOR_PRIMARIES_BT709;
    image->transferCharacteristics = AVIF_TRANSFER_CHARACTERISTICS_SRGB;
  }
  fill(image->icc, encoding.profile);
  fill(image->exif, encoding.metadata.exif());
  fill(image->xmp, encoding.metadata.xmp());

  if (raster.grey()) raster.depth == 8 ? spread_grey<u8>(raster) : spread_grey<u16>(raster);
  avifRGBImage rgb{};
  avifRGBImageSetDefaults(&rgb, image.get());
  rgb.depth = static_cast<u32>(raster.depth);
  rgb.format = raster.alpha() ? AVIF_RGB_FORMAT_RGBA : AVIF_RGB_FORMAT_RGB;
  rgb.pixels = raster.as<u8>().data();
  rgb.rowBytes = static_cast<u32>(raster.row_bytes());
  require(avifImageRGBToYUV(image.get(), &rgb));

  const std::unique_ptr<avifEncoder, decltype(&avifEncoderDestroy)> encoder(avifEncoderCreate(),
                                                                            avifEncoderDestroy);
  encoder->maxThreads = tbb::this_task_arena::max_concurrency();
  encoder->speed = 8;
  encoder->minQuantizer = encoder->maxQuantizer =
      (((100 - encoding.quality) * AVIF_QUANTIZER_WORST_QUALITY) + 50) / 100;
  encoder->minQuantizerAlpha = encoder->maxQuantizerAlpha = AVIF_QUANTIZER_LOSSLESS;
  avifRWData file{};
  const std::unique_ptr<avifRWData, decltype(&avifRWDataFree)> owner(&file, avifRWDataFree);
  require(avifEncoderWrite(encoder.get(), image.get(), &file));
  return {reinterpret_cast<const char*>(file.data), file.size};
}

}  // namespace gridlens
