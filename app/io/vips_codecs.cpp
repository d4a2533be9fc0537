// PNG and JPEG through libvips. Loaders are called by name, so no file reaches any other.
#include <vips/vips8>

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>

#include "app/io/codecs.hpp"
#include "gpu/core/error.hpp"

namespace gridlens {
namespace {

using vips::VImage;
using GlibMemory = std::unique_ptr<void, decltype(&g_free)>;

void start_vips() {
  static const bool started = [] {
    const auto ignore = [](const gchar*, GLogLevelFlags, const gchar*, gpointer) {};
    g_log_set_handler("VIPS", G_LOG_LEVEL_WARNING, ignore, nullptr);
    if (VIPS_INIT("gridlens") != 0) return false;
    vips_cache_set_max(0);  // The cache would keep pointers into our buffers.
    return true;
  }();
  if (!started) throw Error("libvips did not start");
}

/// Runs libvips, and turns its log of failures into the first of them.
template <class Work>
auto with_vips(std::string_view context, Work work) {
  start_vips();
  vips_error_clear();
  try {
    return work();
  } catch (const vips::VError& error) {
    std::string_view cause = error.what();
    cause = cause.substr(0, cause.find('\n'));
    if (const auto colon = cause.find(": "); colon != std::string_view::npos) {
      cause.remove_prefix(colon + 2);
    }
    throw Error(std::string(context) + (cause.empty() ? "" : " (" + std::string(cause) + ")"));
  }
}

VImage to_srgb(const VImage& image) {
  const bool cmyk = image.interpretation() == VIPS_INTERPRETATION_CMYK;
  if (image.get_typeof(VIPS_META_ICC_NAME) != 0) {
    try {
      return image.icc_transform("srgb",
                                 VImage::option()
                                     ->set("embedded", true)
                                     ->set("intent", VIPS_INTENT_RELATIVE)
                                     ->set("depth", image.format() == VIPS_FORMAT_USHORT ? 16 : 8));
    } catch (const vips::VError&) {
      vips_error_clear();  // A broken profile is no reason to refuse the picture.
    }
  }
  return cmyk ? image.colourspace(VIPS_INTERPRETATION_sRGB) : image;
}

/// Puts a stored pixel where an EXIF orientation, from 1 to 8, shows it.
class Uprighter {
 public:
  Uprighter(Size stored, int orientation)
      : stored_(stored),
        transposed_(orientation >= 5),
        flips_x_(orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8),
        flips_y_(orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7) {}

  [[nodiscard]] Size size() const { return transposed_ ? stored_.transposed() : stored_; }

  [[nodiscard]] Rgba& at(View<Rgba> upright, int x, int y) const {
    const int across = flips_x_ ? stored_.width - 1 - x : x;
    const int down = flips_y_ ? stored_.height - 1 - y : y;
    return transposed_ ? upright(down, across) : upright(across, down);
  }

 private:
  Size stored_;
  bool transposed_, flips_x_, flips_y_;
};

/// Reads grey or RGB samples, each with or without alpha. It pulls the rows on this thread, because
/// libvips' own threads can lose a decoder's error and pass a truncated file as whole.
template <class Sample>
Image read_pixels(const VImage& source, int orientation) {
  constexpr int kStripRows = 16;
  const Size stored{source.width(), source.height()};
  const int bands = source.bands();
  const int step = bands >= 3 ? 1 : 0;
  const Uprighter upright(stored, orientation);
  Image image(upright.size());
  const View<Rgba> view = image.view();
  const std::unique_ptr<VipsRegion, decltype(&g_object_unref)> region(
      vips_region_new(source.get_image()), g_object_unref);
  for (int y = 0; y < stored.height; ++y) {
    const VipsRect strip{0, y, stored.width, kStripRows};
    if (y % kStripRows == 0 && vips_region_prepare(region.get(), &strip) != 0) throw vips::VError();
    const auto* samples = reinterpret_cast<const Sample*>(VIPS_REGION_ADDR(region, 0, y));
    const auto at = [&](int band) {
      return to_byte(samples[band], std::numeric_limits<Sample>::max());
    };
    for (int x = 0; x < stored.width; ++x, samples += bands) {
      upright.at(view, x, y) = {at(0), at(step), at(2 * step),
                                bands % 2 == 0 ? at(bands - 1) : u8{255}};
    }
  }
  return image;
}

using Loader = VImage (*)(vips::VSource, vips::VOption*);

Decoded decode(std::string_view bytes, Loader loader, std::string_view damaged) {
  return with_vips(damaged, [&] {
    const VImage file = loader(vips::VSource::new_from_memory(bytes.data(), bytes.size()),
                               VImage::option()
                                   ->set("access", VIPS_ACCESS_SEQUENTIAL)
                                   ->set("fail_on", VIPS_FAIL_ON_ERROR));
    checked_size(file.width(), file.height());
    const int orientation = vips_image_get_orientation(file.get_image());
    const VImage srgb = to_srgb(file);
    return Decoded{srgb.format() == VIPS_FORMAT_USHORT ? read_pixels<u16>(srgb, orientation)
                                                       : read_pixels<u8>(srgb, orientation),
                   file.format() == VIPS_FORMAT_USHORT ? 16 : 8};
  });
}

std::string encode(const Raster& raster, const char* format) {
  return with_vips("it could not be encoded", [&] {
    const VImage image(vips_image_new_from_memory(raster.samples.data(), raster.samples.size(),
                                                  raster.size.width, raster.size.height,
                                                  raster.channels, VIPS_FORMAT_UCHAR));
    void* buffer = nullptr;
    std::size_t length = 0;
    image.copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_sRGB))
        .write_to_buffer(format, &buffer, &length);
    const GlibMemory owner(buffer, g_free);
    return std::string(static_cast<const char*>(buffer), length);
  });
}

}  // namespace

Decoded decode_png(std::string_view bytes) {
  return decode(bytes, VImage::pngload_source, "the PNG data is damaged or cut short");
}

Decoded decode_jpeg(std::string_view bytes) {
  return decode(bytes, VImage::jpegload_source, "the JPEG data is damaged or cut short");
}

Image scale_to_cover(const Image& image, Size size) {
  return with_vips("it could not be scaled", [&] {
    const View<const Rgba> view = image.view();
    const VImage padded(vips_image_new_from_memory(view.data, padded_bytes(image.size()),
                                                   view.pitch, view.height, 4, VIPS_FORMAT_UCHAR));
    const double scale = std::max(static_cast<double>(size.width) / view.width,
                                  static_cast<double>(size.height) / view.height);
    const int width = std::clamp(static_cast<int>(std::lround(size.width / scale)), 1, view.width);
    const int height =
        std::clamp(static_cast<int>(std::lround(size.height / scale)), 1, view.height);
    VImage part = padded.crop((view.width - width) / 2, (view.height - height) / 2, width, height)
                      .copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_sRGB));
    if (describe(image).opaque) part = part.extract_band(0, VImage::option()->set("n", 3));
    const VImage scaled = part.thumbnail_image(
        size.width, VImage::option()->set("height", size.height)->set("size", VIPS_SIZE_FORCE));
    // Rounding can leave it a pixel off.
    return read_pixels<u8>(scaled.embed(0, 0, size.width, size.height,
                                        VImage::option()->set("extend", VIPS_EXTEND_COPY)),
                           1);
  });
}

std::string encode_png(const Raster& raster) {
  return encode(raster, ".png[compression=4,filter=up,strip]");
}

std::string encode_jpeg(const Raster& raster) {
  constexpr int kMaxJpegSide = 65500;
  if (std::max(raster.size.width, raster.size.height) > kMaxJpegSide) {
    throw Error("JPEG holds at most 65,500 pixels a side");
  }
  return encode(raster, ".jpg[Q=95,strip]");
}

}  // namespace gridlens
