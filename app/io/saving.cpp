#include "app/io/saving.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "app/io/encoders.hpp"
#include "app/io/files.hpp"
#include "ui/saved_formats.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

struct Writer {
  std::string_view ending;
  Encoder* encode;
  const char* vips_format = nullptr;
};

constexpr std::array kWriters{
    Writer{".png", by_vips, ".png[compression=4,filter=up,strip]"},
    Writer{".jpg", by_vips, ".jpg[Q=95,strip]"},
    Writer{".webp", by_vips, ".webp[lossless,effort=1,Q=25,strip]"},
    Writer{".tif", by_vips, ".tif[compression=lzw,strip]"},
    Writer{".bmp", to_bmp},
    Writer{".tga", to_tga},
    Writer{".ppm", to_pnm},
    Writer{".pgm", to_pnm},
    Writer{".pfm", to_pnm},
    Writer{".hdr", to_hdr},
    Writer{".exr", to_exr},
    Writer{".dds", nullptr},
};
static_assert(std::ranges::equal(kWriters, kSavedEndings, {}, &Writer::ending));

/// The least that is enough, or else the most.
int depth_in(const SavedFormat& format, int wanted) {
  int depth = 0;
  for (const int bits : {8, 16, 32}) depth = format.holds(bits) && depth < wanted ? bits : depth;
  return depth;
}

bool is_grey(const Image& image) {
  for (int y = 0; y < image.height(); ++y) {
    const auto tinted = [](const auto& p) { return p[0] != p[1] || p[0] != p[2]; };
    for (int x = 0; x < image.width(); ++x) {
      if (image.deep() ? tinted(std::bit_cast<ColourBits>(image.floats()(x, y)))
                       : tinted(unpacked(image(x, y)))) {
        return false;
      }
    }
  }
  return true;
}

std::string encode(const Image& image, const SavedFormat& format, bool alpha,
                   const SaveOptions& options, Progress& progress) {
  if (std::max(image.width(), image.height()) > format.most_side) {
    throw Error(fmt::format("{} holds at most {},{:03} pixels a side", format.name,
                            format.most_side / 1000, format.most_side % 1000));
  }
  const Writer& writer = *std::ranges::find(kWriters, format.ending, &Writer::ending);
  if (writer.encode == nullptr) {
    if (options.blocks.empty()) throw Error("only a filtered picture can be saved as BC1");
    return to_dds(image.size(), options.blocks);
  }
  const bool grey = writer.ending == ".pgm";
  if (grey && !is_grey(image)) {
    throw Error("PGM holds only grey: turn the picture grey, or use .ppm");
  }
  const int colours = grey ? 1 : 3;
  Raster raster(image, colours + (alpha ? 1 : 0), depth_in(format, options.depth),
                options.rounding);
  return writer.encode(raster, writer.vips_format, progress);
}

}  // namespace

bool can_save_as(const fs::path& path, std::optional<int> depth) {
  const SavedFormat* const format = saved_format(extension_of(path));
  return format != nullptr && (!depth || format->holds(*depth));
}

void require_save_format(const fs::path& path, std::optional<int> depth) {
  if (can_save_as(path, depth)) return;
  std::vector<const char*> endings;
  for (const SavedFormat& format : kSavedFormats) {
    if (!depth || format.holds(*depth)) endings.push_back(format.ending);
  }
  throw UsageError(fmt::format("cannot save '{}'{}: the name must end in one of {}", path.string(),
                               depth ? fmt::format(" at {} bits", *depth) : "",
                               fmt::join(endings, ", ")));
}

Settings for_saving(Settings settings, const fs::path& path) {
  settings.bc1 = settings.bc1 || extension_of(path) == ".dds";
  return settings.unexposed();
}

std::string save_image(const Image& image, const fs::path& path, const SaveOptions& options,
                       Progress& progress) {
  require_save_format(path);
  const SavedFormat& format = *saved_format(extension_of(path));
  const bool opaque = describe(image).opaque;
  naming("save", path, [&] {
    write_file(path, encode(image, format, !opaque && format.holds_alpha, options, progress));
  });
  std::vector<std::string> losses;
  if (!opaque && !format.holds_alpha) {
    losses.push_back(
        fmt::format("{} cannot hold transparency, so '{}' is opaque", format.name, path.string()));
  }
  if (const int depth = depth_in(format, options.depth); image.deep() && depth < options.depth) {
    losses.push_back(fmt::format("{} cannot hold {}, so '{}' has {} bits", format.name,
                                 options.depth == 32 ? "floats" : "16 bits", path.string(), depth));
  }
  return fmt::format("{}", fmt::join(losses, "; "));
}

std::string save_image(const Image& image, const fs::path& path, const SaveOptions& options) {
  Progress unwatched;
  return save_image(image, path, options, unwatched);
}

std::string to_png(const Image& image, Progress& progress) {
  return encode(image, kSavedFormats.front(), !describe(image).opaque, {}, progress);
}

}  // namespace gridlens
