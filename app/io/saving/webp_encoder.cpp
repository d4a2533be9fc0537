// WebP. libvips writes the samples, and Exiv2 the tags.
#include "app/io/codecs/vips.hpp"
#include "app/io/saving/encoders.hpp"

namespace gridlens {
namespace {

using vips::VImage;

/// `format` is an ending with libvips' options.
std::string by_vips(Raster& raster, const std::string& format, Progress& progress) {
  std::string bytes;
  with_vips("it could not be encoded", [&] {
    const VImage image = VImage(vips_image_new_from_memory(
                                    raster.samples.data(), raster.samples.size(), raster.size.width,
                                    raster.size.height, raster.channels, VIPS_FORMAT_UCHAR))
                             .copy(VImage::option()->set("interpretation",
                                                         raster.grey() ? VIPS_INTERPRETATION_B_W
                                                                       : VIPS_INTERPRETATION_sRGB));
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

}  // namespace

std::string to_webp(Raster& raster, Encoding& encoding, Progress& progress) {
  const std::string options =
      encoding.quality > 0 ? fmt::format("Q={}", encoding.quality) : "lossless,effort=1,Q=25";
  std::string file = by_vips(raster, fmt::format(".webp[{},strip]", options), progress);
  encoding.embed_in(file);  // Even with no tags: libvips 8.14 adds EXIF of its own.
  return file;
}

}  // namespace gridlens
