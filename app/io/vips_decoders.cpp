// The formats that libvips reads. Each loader is called by its name, so no file reaches any other.
#include <fmt/core.h>

#include <utility>

#include "app/io/colour_tag.hpp"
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
  return vips::VSource(VIPS_SOURCE(source));
}

std::string damaged(std::string_view format) {
  return fmt::format("the {} data is damaged, cut short or of a rare kind", format);
}

/// Its pixels are decoded as they are asked for, from the top down.
VImage open(const InputFile& file, const char* loader, vips::VOption* options = VImage::option()) {
  VImage stored;
  VImage::call(loader, options->set("out", &stored)
                           ->set("access", VIPS_ACCESS_SEQUENTIAL)
                           ->set("memory", true)
                           ->set("fail_on", VIPS_FAIL_ON_ERROR)
                           ->set("source", source_of(file)));
  return stored;
}

Image read_upright(const VImage& stored, int top, int height, Progress& progress) {
  return upright(read_rows(stored, top, height, progress),
                 vips_image_get_orientation(stored.get_image()));
}

/// In the full range; if they are of HDR, as light, with any alpha from 0 to 1.
VImage looked_up(const VImage& codes, ColourTag tag) {
  const int count = codes.format() == VIPS_FORMAT_UCHAR ? 256 : 65536;
  const double most = count - 1;
  const int bands = codes.bands();
  std::vector<float> table;
  for (int i = 0; i < count; ++i) {
    const double code = tag.narrow ? std::clamp(((256. * i / count) - 16) / 219, 0., 1.) : i / most;
    table.insert(table.end(), bands < 3 ? 1 : 3,
                 tag.hdr() ? tag.light(code) : static_cast<float>(std::round(code * most)));
    if (bands % 2 == 0) table.push_back(static_cast<float>(tag.hdr() ? i / most : i));
  }
  const VImage floats(vips_image_new_from_memory_copy(table.data(), table.size() * sizeof(float),
                                                      count, 1, bands, VIPS_FORMAT_FLOAT));
  return codes.maplut(tag.hdr() ? floats : floats.cast(codes.format()));
}

/// A profile wins over a tag, except over one of HDR, which it can only come near.
VImage with_tag(const VImage& stored, std::optional<ColourTag> tag) {
  if (!tag || *tag == ColourTag{}) return stored;
  if (!tag->hdr() && stored.get_typeof(VIPS_META_ICC_NAME) != 0) return stored;
  VImage tagged = (tag->hdr() || tag->narrow ? looked_up(stored, *tag) : stored).copy();
  const std::string profile = tag->profile(stored.bands() < 3);
  vips_image_set_blob_copy(tagged.get_image(), VIPS_META_ICC_NAME, profile.data(), profile.size());
  return tagged;
}

Decoded decode(const InputFile& file, Progress& progress, const char* loader, const char* format,
               bool paged = false, std::optional<ColourTag> tag = {}) {
  Decoded decoded;
  with_vips(damaged(format), [&] {
    if (vips_type_find("VipsOperation", loader) == 0) {
      throw Error(fmt::format("the libvips that is installed does not read {}", format));
    }
    VImage stored = open(file, loader);
    decoded.layers = paged ? vips_image_get_n_pages(stored.get_image()) : 1;
    if (decoded.layers > 1 && stored.get_typeof("delay") != 0) {
      decoded.delays_ms = stored.get_array_int("delay");
    }
    if (const int layer = std::min(progress.layer, decoded.layers - 1); layer > 0) {
      stored = open(file, loader, VImage::option()->set("page", layer));
    }
    admit({stored.width(), stored.height()}, progress);
    decoded.image = read_upright(with_tag(stored, tag), 0, stored.height(), progress);
    const bool floats =
        stored.coding() == VIPS_CODING_RAD || vips_band_format_isint(stored.format()) == 0;
    if (vips_format_sizeof(stored.format()) > 1) decoded.depth = 16;
    if (floats) decoded.depth = 32;
  });
  return decoded;
}

}  // namespace

Decoded decode_png(const InputFile& file, Progress& progress) {
  return decode(file, progress, "pngload_source", "PNG", false, png_colour_tag(file));
}

Decoded decode_webp(const InputFile& file, Progress& progress) {
  return decode(file, progress, "webpload_source", "WebP", true);
}

Decoded decode_hdr(const InputFile& file, Progress& progress) {
  return decode(file, progress, "radload_source", "HDR");
}

Decoded decode_heif(const InputFile& file, Progress& progress) {
  return decode(file, progress, "heifload_source", "HEIC or AVIF", true, heif_colour_tag(file));
}

Decoded decode_jxl(const InputFile& file, Progress& progress) {
  return decode(file, progress, "jxlload_source", "JPEG XL");
}

// libvips takes the frames as one tall picture, of a height that has a limit.
FrameReader webp_frames(std::shared_ptr<const InputFile> file, int layers) {
  struct Run {
    std::shared_ptr<const InputFile> file;
    VImage frames;
    int first = 0, next = 0, end = 0;
  };
  return [run = std::make_shared<Run>(Run{std::move(file), {}}), layers](int layer,
                                                                         Progress& progress) {
    const char* const loader = "webpload_source";
    Image image;
    with_vips(damaged("WebP"), [&] {
      if (layer < std::exchange(run->next, layers) || layer >= run->end) {
        const int count =
            std::min(layers - layer, (VIPS_MAX_COORD - 1) / open(*run->file, loader).height());
        run->frames =
            open(*run->file, loader, VImage::option()->set("page", layer)->set("n", count));
        run->first = layer;
        run->end = layer + count;
      }
      const int height = run->frames.height() / (run->end - run->first);
      image = read_upright(run->frames, (layer - run->first) * height, height, progress);
      run->next = layer + 1;
    });
    return image;
  };
}

}  // namespace gridlens
