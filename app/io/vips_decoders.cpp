// The formats that libvips reads. Each loader is called by its name, so no file reaches any other.
#include <fmt/core.h>

#include "app/io/decoders.hpp"
#include "app/io/orientation.hpp"
#include "app/io/vips.hpp"

namespace gridlens {
namespace {

using vips::VImage;

/// Given a descriptor, some loaders would map the file.
vips::VSource source_of(const InputFile& file) {
  struct Cursor {
    const InputFile* file;
    i64 offset = 0;
  };
  const auto read = +[](VipsSourceCustom*, void* buffer, gint64 length, Cursor* cursor) -> gint64 {
    const i64 got = cursor->file->read(static_cast<std::size_t>(cursor->offset), buffer,
                                       static_cast<std::size_t>(length));
    cursor->offset += std::max<i64>(got, 0);
    return got;
  };
  const auto seek = +[](VipsSourceCustom*, gint64 offset, int whence, Cursor* cursor) -> gint64 {
    if (whence == SEEK_CUR) offset += cursor->offset;
    if (whence == SEEK_END) offset += cursor->file->stamp().bytes;
    return cursor->offset = offset;
  };
  VipsSourceCustom* const source = vips_source_custom_new();
  auto* const cursor = new Cursor{&file};
  g_object_set_data_full(G_OBJECT(source), "cursor", cursor,
                         [](void* data) { delete static_cast<Cursor*>(data); });
  g_signal_connect(source, "read", G_CALLBACK(read), cursor);
  g_signal_connect(source, "seek", G_CALLBACK(seek), cursor);
  return {VIPS_SOURCE(source)};
}

Decoded decode(const InputFile& file, Progress& progress, const char* loader, const char* format) {
  const bool exr = std::string_view(format) == "EXR";
  Decoded decoded;
  with_vips(fmt::format("the {} data is damaged, cut short or of a rare kind", format), [&] {
    if (vips_type_find("VipsOperation", loader) == 0) {
      throw Error(fmt::format("the libvips that is installed does not read {}", format));
    }
    VImage stored;
    vips::VOption* const options = VImage::option()
                                       ->set("out", &stored)
                                       ->set("access", VIPS_ACCESS_SEQUENTIAL)
                                       ->set("memory", true)
                                       ->set("fail_on", VIPS_FAIL_ON_ERROR);
    VImage::call(loader, exr ? options->set("filename", file.neutral_path().c_str())
                             : options->set("source", source_of(file)));
    admit({stored.width(), stored.height()}, progress);
    decoded.image =
        upright(read_pixels(stored, progress, exr), vips_image_get_orientation(stored.get_image()));
    decoded.layers = vips_image_get_n_pages(stored.get_image());
    const bool floats =
        stored.coding() == VIPS_CODING_RAD || vips_band_format_isint(stored.format()) == 0;
    if (vips_format_sizeof(stored.format()) > 1) decoded.depth = 16;
    if (floats) decoded.depth = 32;
  });
  return decoded;
}

}  // namespace

Decoded decode_png(const InputFile& file, Progress& progress) {
  return decode(file, progress, "pngload_source", "PNG");
}

Decoded decode_gif(const InputFile& file, Progress& progress) {
  return decode(file, progress, "gifload_source", "GIF");
}

Decoded decode_webp(const InputFile& file, Progress& progress) {
  return decode(file, progress, "webpload_source", "WebP");
}

Decoded decode_hdr(const InputFile& file, Progress& progress) {
  return decode(file, progress, "radload_source", "HDR");
}

Decoded decode_heif(const InputFile& file, Progress& progress) {
  return decode(file, progress, "heifload_source", "HEIC or AVIF");
}

Decoded decode_jxl(const InputFile& file, Progress& progress) {
  return decode(file, progress, "jxlload_source", "JPEG XL");
}

Decoded decode_exr(const InputFile& file, Progress& progress) {
  return decode(file, progress, "openexrload", "EXR");
}

}  // namespace gridlens
