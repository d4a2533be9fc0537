// The formats that libvips reads. Each loader is called by its name, so no file reaches any other.
#include <fmt/core.h>

#include <climits>
#include <utility>

#include "app/io/codecs/vips.hpp"
#include "app/io/decoding/orientation.hpp"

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
  // Later releases make the constructor explicit.
  // NOLINTNEXTLINE(modernize-return-braced-init-list)
  return vips::VSource(VIPS_SOURCE(source));
}

std::string damaged(std::string_view format) {
  return fmt::format("the {} data is damaged, cut short or of a rare kind", format);
}

struct Pages {
  int first = 0;
  int count = 1;
};

/// Its pixels are decoded as they are asked for, from the top down. A file that does not allow that
/// is decoded into memory, and not to a temporary file. No other is: libvips would do it on its own
/// threads, which can lose the error of a file that is cut short.
VImage open(const InputFile& file, const char* loader, std::optional<Pages> pages = {}) {
  VImage stored;
  int flags = 0;
  for (const bool in_memory : {false, true}) {
    vips::VOption* const options = VImage::option()->set("out", &stored)->set("flags", &flags);
    if (pages) options->set("page", pages->first)->set("n", pages->count);
    VImage::call(loader, options->set("access", VIPS_ACCESS_SEQUENTIAL)
                             ->set("memory", in_memory)
                             ->set("fail_on", VIPS_FAIL_ON_ERROR)
                             ->set("source", source_of(file)));
    if ((flags & (VIPS_FOREIGN_SEQUENTIAL | VIPS_FOREIGN_PARTIAL)) != 0) break;
  }
  return stored;
}

Decoded read_whole(const VImage& stored, Progress& progress) {
  const auto depth = static_cast<int>(
      stored.coding() == VIPS_CODING_RAD ? 32 : 8 * vips_format_sizeof(stored.format()));
  admit({stored.width(), stored.height()}, depth, progress);
  return read_rows(stored, 0, stored.height(), progress);
}

constexpr const char* kWebpLoader = "webpload_source";

}  // namespace

Decoded decode_with_vips(const InputFile& file, const char* loader, const char* format,
                         Progress& progress) {
  Decoded decoded;
  with_vips(damaged(format), [&] {
    if (vips_type_find("VipsOperation", loader) == 0) {
      throw Error(fmt::format("the libvips that is installed does not read {}", format));
    }
    decoded = read_whole(open(file, loader), progress);
  });
  return decoded;
}

Decoded decode_jp2(const InputFile& file, Progress& progress) {
  return decode_with_vips(file, "jp2kload_source", "JPEG 2000", progress);
}

Decoded decode_webp(const InputFile& file, Progress& progress) {
  Decoded decoded;
  with_vips(damaged("WebP"), [&] {
    const VImage first = open(file, kWebpLoader);
    const int layers = vips_image_get_n_pages(first.get_image());
    const int layer = std::min(progress.layer, layers - 1);
    decoded = read_whole(layer > 0 ? open(file, kWebpLoader, Pages{layer}) : first, progress);
    decoded.layers = layers;
    if (layers > 1 && first.get_typeof("delay") != 0) {
      decoded.delays_ms = first.get_array_int("delay");
    }
  });
  decoded.traits.metadata = Metadata(file);
  decoded.traits.resolution = decoded.traits.metadata.resolution();
  decoded.turn(decoded.traits.metadata.orientation());
  return decoded;
}

// libvips takes the frames as one tall picture, of a height that has a limit.
FrameReader webp_frames(std::shared_ptr<const InputFile> file) {
  struct Run {
    std::shared_ptr<const InputFile> file;
    VImage frames;
    int first = 0, next = 0, end = 0;
  };
  const int orientation = Metadata(*file).orientation();
  return [run = std::make_shared<Run>(Run{std::move(file), {}}), orientation](int layer,
                                                                              Progress& progress) {
    Image image;
    with_vips(damaged("WebP"), [&] {
      if (layer < std::exchange(run->next, INT_MAX) || layer >= run->end) {
        const VImage first = open(*run->file, kWebpLoader);
        const int count = std::min(vips_image_get_n_pages(first.get_image()) - layer,
                                   (VIPS_MAX_COORD - 1) / first.height());
        run->frames = open(*run->file, kWebpLoader, Pages{layer, count});
        run->first = layer;
        run->end = layer + count;
      }
      const int height = run->frames.height() / (run->end - run->first);
      image = read_rows(run->frames, (layer - run->first) * height, height, progress).image;
      run->next = layer + 1;
    });
    return upright(std::move(image), orientation);
  };
}

}  // namespace gridlens
