#include "app/io/saving.hpp"

#include <fmt/format.h>
#include <stb_image_write.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "app/io/files.hpp"
#include "app/io/vips.hpp"
#include "ui/choices.hpp"

namespace gridlens {
namespace {

/// Rows without padding, of 3 (RGB) or 4 (RGBA) bytes a pixel.
struct Raster {
  std::string samples;
  Size size;
  int channels = 3;
};

template <int Channels>
Raster packed(const Image& image) {
  Raster raster{std::string(static_cast<std::size_t>(image.size().area()) * Channels, '\0'),
                image.size(), Channels};
  char* next = raster.samples.data();
  for (int y = 0; y < image.height(); ++y) {
    for (const Rgba& pixel : image.row(y)) {
      std::memcpy(next, &pixel, Channels);
      next += Channels;
    }
  }
  return raster;
}

std::string by_vips(const Raster& raster, const char* format, Progress& progress) {
  using vips::VImage;
  std::string bytes;
  with_vips("it could not be encoded", [&] {
    const VImage image =
        VImage(vips_image_new_from_memory(raster.samples.data(), raster.samples.size(),
                                          raster.size.width, raster.size.height, raster.channels,
                                          VIPS_FORMAT_UCHAR))
            .copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_sRGB));
    const auto on_rows = +[](VipsImage*, VipsProgress* done, Progress* heard) {
      heard->fraction = static_cast<float>(done->percent) / 100;
    };
    vips_image_set_progress(image.get_image(), TRUE);
    g_signal_connect(image.get_image(), "eval", G_CALLBACK(on_rows), &progress);
    void* buffer = nullptr;
    std::size_t length = 0;
    image.write_to_buffer(format, &buffer, &length);
    const std::unique_ptr<void, decltype(&g_free)> owner(buffer, g_free);
    bytes.assign(static_cast<const char*>(buffer), length);
  });
  return bytes;
}

template <auto Write>
std::string by_stb(const Raster& raster, const char* /*format*/, Progress& progress) {
  struct Sink {
    std::string bytes;
    Progress* progress;
  } sink{{}, &progress};
  // Room for the header, row padding and runs that do not pay, so that nothing throws inside C.
  sink.bytes.reserve((raster.samples.size() * 4 / 3) +
                     (4 * static_cast<std::size_t>(raster.size.height)) + 256);
  const auto append = [](void* context, void* data, int length) {
    auto& [bytes, heard] = *static_cast<Sink*>(context);
    bytes.append(static_cast<const char*>(data), static_cast<std::size_t>(length));
    heard->fraction.store(static_cast<float>(bytes.size()) / static_cast<float>(bytes.capacity()),
                          std::memory_order_relaxed);
  };
  if (Write(append, &sink, raster.size.width, raster.size.height, raster.channels,
            raster.samples.data()) == 0) {
    throw Error("it could not be encoded");
  }
  return std::move(sink.bytes);
}

std::string to_ppm(const Raster& raster, const char* /*format*/, Progress& /*progress*/) {
  return fmt::format("P6\n{} {}\n255\n", raster.size.width, raster.size.height)
      .append(raster.samples);
}

struct Writer {
  std::string_view extension, other_extension;
  const char* format;
  bool holds_alpha;
  int most_side;
  std::string (*encode)(const Raster&, const char*, Progress&);
  const char* vips_format = nullptr;
};

constexpr std::array kWriters{
    Writer{".png", ".png", "PNG", true, kMaxSide, by_vips, ".png[compression=4,filter=up,strip]"},
    Writer{".jpg", ".jpeg", "JPEG", false, 65500, by_vips, ".jpg[Q=95,strip]"},
    Writer{".webp", ".webp", "WebP", true, 16383, by_vips, ".webp[lossless,effort=1,Q=25,strip]"},
    Writer{".tif", ".tiff", "TIFF", true, kMaxSide, by_vips, ".tif[compression=lzw,strip]"},
    Writer{".bmp", ".bmp", "BMP", true, kMaxSide, by_stb<stbi_write_bmp_to_func>},
    Writer{".tga", ".tga", "TGA", true, kMaxSide, by_stb<stbi_write_tga_to_func>},
    Writer{".ppm", ".ppm", "PPM", false, kMaxSide, to_ppm},
};
static_assert(std::ranges::equal(kWriters, kSavedEndings, {}, &Writer::extension));

const Writer* find_writer(const std::filesystem::path& path) {
  return std::ranges::find_if(kWriters, [ending = extension_of(path)](const Writer& writer) {
    return ending == writer.extension || ending == writer.other_extension;
  });
}

std::string encode(const Image& image, const Writer& writer, bool alpha, Progress& progress) {
  if (std::max(image.width(), image.height()) > writer.most_side) {
    throw Error(fmt::format("{} holds at most {},{:03} pixels a side", writer.format,
                            writer.most_side / 1000, writer.most_side % 1000));
  }
  return writer.encode(alpha ? packed<4>(image) : packed<3>(image), writer.vips_format, progress);
}

}  // namespace

bool can_save_as(const std::filesystem::path& path) { return find_writer(path) != kWriters.end(); }

void require_save_format(const std::filesystem::path& path) {
  if (can_save_as(path)) return;
  throw UsageError(fmt::format("cannot save '{}': the name must end in one of {}", path.string(),
                               fmt::join(kSavedEndings, ", ")));
}

std::string save_image(const Image& image, const std::filesystem::path& path, Progress& progress) {
  require_save_format(path);
  const Writer& writer = *find_writer(path);
  const bool opaque = describe(image).opaque;
  const bool alpha = !opaque && writer.holds_alpha;
  naming("save", path, [&] { write_file(path, encode(image, writer, alpha, progress)); });
  if (opaque || alpha) return {};
  return fmt::format("{} cannot hold transparency, so '{}' is opaque", writer.format,
                     path.string());
}

std::string save_image(const Image& image, const std::filesystem::path& path) {
  Progress unwatched;
  return save_image(image, path, unwatched);
}

std::string to_png(const Image& image, Progress& progress) {
  return encode(image, kWriters.front(), !describe(image).opaque, progress);
}

}  // namespace gridlens
