#include "app/io/pictures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "app/io/codecs.hpp"
#include "app/io/files.hpp"
#include "app/io/samples.hpp"
#include "gpu/core/error.hpp"

namespace gridlens {
namespace {

struct Reader {
  std::string_view signature;
  const char* format;
  Decoded (*decode)(std::string_view);
};

constexpr std::array kReaders{
    Reader{"\x89PNG", "png", decode_png}, Reader{"\xFF\xD8\xFF", "jpeg", decode_jpeg},
    Reader{"BM", "bmp", decode_bmp},      Reader{"P1", "pbm", decode_pnm},
    Reader{"P2", "pgm", decode_pnm},      Reader{"P3", "ppm", decode_pnm},
    Reader{"P4", "pbm", decode_pnm},      Reader{"P5", "pgm", decode_pnm},
    Reader{"P6", "ppm", decode_pnm},
};

struct Writer {
  std::string_view extension;
  const char* format;
  bool holds_alpha;
  std::string (*encode)(const Raster&);
};

constexpr std::array kWriters{
    Writer{".png", "PNG", true, encode_png},     Writer{".jpg", "JPEG", false, encode_jpeg},
    Writer{".jpeg", "JPEG", false, encode_jpeg}, Writer{".bmp", "BMP", true, encode_bmp},
    Writer{".ppm", "PPM", false, encode_ppm},
};

const Writer* find_writer(const std::filesystem::path& path) {
  return std::ranges::find(kWriters, extension_of(path), &Writer::extension);
}

template <std::size_t Channels>
std::string packed(const Image& image) {
  std::string samples(static_cast<std::size_t>(image.size().area()) * Channels, '\0');
  char* next = samples.data();
  for (int y = 0; y < image.height(); ++y) {
    for (const Rgba& pixel : image.row(y)) {
      std::memcpy(next, &pixel, Channels);
      next += Channels;
    }
  }
  return samples;
}

}  // namespace

Picture load_picture(const std::string& name) {
  return naming("open", name, [&]() -> Picture {
    if (is_sample(name)) return {name, std::make_shared<const Image>(make_sample(name)), "sample"};
    const MappedFile file(name);
    std::string_view bytes = file.bytes();
    if (bytes.starts_with("\xEF\xBB\xBFP")) bytes.remove_prefix(3);  // Plain PNM from an editor.
    for (const Reader& reader : kReaders) {
      if (!bytes.starts_with(reader.signature)) continue;
      auto [image, depth] = reader.decode(bytes);
      return {name, std::make_shared<const Image>(std::move(image)), reader.format, depth};
    }
    throw Error("it is not a PNG, JPEG, BMP or PPM picture");
  });
}

Picture resized(Picture picture, std::optional<Size> size) {
  if (!size || *size == picture.image->size()) return picture;
  picture.image = naming("resize", picture.name, [&] {
    return std::make_shared<const Image>(scale_to_cover(*picture.image, *size));
  });
  return picture;
}

bool can_save_as(const std::filesystem::path& path) { return find_writer(path) != kWriters.end(); }

void require_save_format(const std::filesystem::path& path) {
  if (can_save_as(path)) return;
  throw UsageError(fmt::format("cannot save '{}': the name must end in .png, .jpg, .bmp or .ppm",
                               path.string()));
}

std::string save_image(const Image& image, const std::filesystem::path& path) {
  require_save_format(path);
  const Writer& writer = *find_writer(path);
  const bool opaque = describe(image).opaque;
  const bool alpha = !opaque && writer.holds_alpha;
  naming("save", path, [&] {
    const std::string samples = alpha ? packed<4>(image) : packed<3>(image);
    write_file(path, writer.encode({samples, image.size(), alpha ? 4 : 3}));
  });
  if (opaque || alpha) return {};
  return fmt::format("{} cannot hold transparency, so '{}' is opaque", writer.format,
                     path.string());
}

}  // namespace gridlens
