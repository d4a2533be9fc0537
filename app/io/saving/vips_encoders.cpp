// PNG and WebP. libvips writes the samples, and Exiv2 the tags.
#include <zlib.h>

#include "app/io/codecs/png_chunks.hpp"
#include "app/io/codecs/vips.hpp"
#include "app/io/saving/encoders.hpp"

namespace gridlens {
namespace {

using vips::VImage;

VipsInterpretation interpretation(const Raster& raster) {
  if (raster.depth == 16) {
    return raster.grey() ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_RGB16;
  }
  return raster.grey() ? VIPS_INTERPRETATION_B_W : VIPS_INTERPRETATION_sRGB;
}

/// `format` is an ending with libvips' options.
std::string by_vips(Raster& raster, const std::string& format, Progress& progress) {
  std::string bytes;
  with_vips("it could not be encoded", [&] {
    const VImage image = VImage(vips_image_new_from_memory(
                                    raster.samples.data(), raster.samples.size(), raster.size.width,
                                    raster.size.height, raster.channels,
                                    raster.depth == 16 ? VIPS_FORMAT_USHORT : VIPS_FORMAT_UCHAR))
                             .copy(VImage::option()->set("interpretation", interpretation(raster)));
    const auto on_rows = +[](VipsImage*, VipsProgress* done, Progress* heard) {
      heard->fraction = static_cast<float>(done->percent) / 100;
    };
    vips_image_set_progress(image.get_image(), TRUE);
    g_signal_connect(image.get_image(), "eval", G_CALLBACK(on_rows), &progress);
    void* buffer = nullptr;
    std::size_t length = 0;
    image.write_to_buffer(format.c_str(), &buffer, &length);
    const std::unique_ptr<void, decltype(&g_free)> owner(buffer, g_free);
    bytes.assign(static_cast<const char*>(buffer), length);
  });
  return bytes;
}

std::string profile_chunk(std::string_view profile) {
  using namespace std::string_literals;
  uLongf length = compressBound(profile.size());
  std::string packed(length, '\0');
  compress(reinterpret_cast<Bytef*>(packed.data()), &length,
           reinterpret_cast<const Bytef*>(profile.data()), profile.size());
  return framed_chunk("iCCP", "ICC profile\0\0"s + packed.substr(0, length));
}

/// libvips would invent a pHYs. Exiv2 0.27 writes no eXIf, and an iCCP that libpng refuses.
std::string own_chunks(const Encoding& encoding) {
  std::string chunks = encoding.png_texts;
  if (!encoding.profile.empty()) chunks += profile_chunk(encoding.profile);
  if (const auto& resolution = encoding.resolution) {
    std::string density(9, '\1');  // The last byte says that the unit is the metre.
    put_big_endian(density, 0, 4, per_metre(resolution->across));
    put_big_endian(density, 4, 4, per_metre(resolution->down));
    chunks += framed_chunk("pHYs", density);
  }
  const std::string exif = encoding.metadata.exif();
  return exif.empty() ? chunks : chunks + framed_chunk("eXIf", exif);
}

}  // namespace

std::string to_png(Raster& raster, Encoding& encoding, Progress& progress) {
  std::string file = by_vips(raster, ".png[compression=4,filter=up,strip]", progress);
  if (!encoding.metadata.empty()) encoding.left_out = encoding.metadata.embed_in(file, {});
  std::size_t at = kPngSignature.size();
  for (std::string type; (type = file.substr(at + 4, 4)) != "IDAT";) {
    const std::size_t length = PngChunk::kFraming + big_endian(file, at, 4);
    if (type == "pHYs" || type == "eXIf") {
      file.erase(at, length);
    } else {
      at += length;
    }
  }
  return std::move(file.insert(at, own_chunks(encoding)));
}

std::string to_webp(Raster& raster, Encoding& encoding, Progress& progress) {
  const std::string options =
      encoding.quality > 0 ? fmt::format("Q={}", encoding.quality) : "lossless,effort=1,Q=25";
  std::string file = by_vips(raster, fmt::format(".webp[{},strip]", options), progress);
  encoding.embed_in(file);  // Even with no tags: libvips 8.14 adds EXIF of its own.
  return file;
}

}  // namespace gridlens
