// PNG and JPEG through libvips. Loaders are called by name, so no file reaches any other.
#include <vips/vips8>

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

/// Grey or RGB samples, each with or without alpha.
template <class Sample>
void fill_from(const Sample* samples, int bands, Image& image) {
  const auto at = [&](int band) {
    return to_byte(samples[band], std::numeric_limits<Sample>::max());
  };
  const int step = bands >= 3 ? 1 : 0;
  for (int y = 0; y < image.height(); ++y) {
    for (Rgba& pixel : image.row(y)) {
      pixel = {at(0), at(step), at(2 * step), bands % 2 == 0 ? at(bands - 1) : u8{255}};
      samples += bands;
    }
  }
}

using Loader = VImage (*)(vips::VSource, vips::VOption*);

Decoded decode(std::string_view bytes, Loader loader, std::string_view damaged) {
  return with_vips(damaged, [&] {
    const auto load = [&](VipsAccess access) {
      return loader(vips::VSource::new_from_memory(bytes.data(), bytes.size()),
                    VImage::option()->set("access", access)->set("fail_on", VIPS_FAIL_ON_ERROR));
    };
    VImage file = load(VIPS_ACCESS_SEQUENTIAL);
    checked_size(file.width(), file.height());
    if (vips_image_get_orientation(file.get_image()) > 1) file = file.copy_memory().autorot();
    const VImage srgb = to_srgb(file);

    std::size_t length = 0;
    const GlibMemory samples(srgb.write_to_memory(&length), g_free);
    Decoded decoded{Image({srgb.width(), srgb.height()}),
                    file.format() == VIPS_FORMAT_USHORT ? 16 : 8};
    if (srgb.format() == VIPS_FORMAT_USHORT) {
      fill_from(static_cast<const u16*>(samples.get()), srgb.bands(), decoded.image);
    } else {
      fill_from(static_cast<const u8*>(samples.get()), srgb.bands(), decoded.image);
    }
    return decoded;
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
