#include "app/io/pictures.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "app/io/decoders.hpp"
#include "app/io/samples.hpp"
#include "app/io/scaling.hpp"

namespace gridlens {
namespace {

using namespace std::string_view_literals;

struct Reader {
  const char* format;
  Decoder* decode;
  std::string_view signature;
  std::size_t offset = 0;
};

constexpr std::array kReaders{
    Reader{"png", decode_png, "\x89PNG"},
    Reader{"jpeg", decode_jpeg, "\xFF\xD8\xFF"},
    Reader{"gif", decode_gif, "GIF8"},
    Reader{"webp", decode_webp, "WEBPVP8", 8},
    Reader{"tiff", decode_tiff, "II*\0"sv},
    Reader{"tiff", decode_tiff, "MM\0*"sv},
    Reader{"tiff", decode_tiff, "II+\0"sv},
    Reader{"tiff", decode_tiff, "MM\0+"sv},
    Reader{"avif", decode_heif, "ftypavi", 4},
    Reader{"heic", decode_heif, "ftyphe", 4},
    Reader{"heic", decode_heif, "ftypmif1", 4},
    Reader{"heic", decode_heif, "ftypmsf1", 4},
    Reader{"jxl", decode_jxl, "\xFF\x0A"},
    Reader{"jxl", decode_jxl, "JXL \r\n\x87\n", 4},
    Reader{"exr", decode_exr, "v/1\x01"},
    Reader{"hdr", decode_hdr, "#?RADIANCE"},
    Reader{"hdr", decode_hdr, "#?RGBE"},
    Reader{"bmp", decode_bmp, "BM"},
    Reader{"pbm", decode_pnm, "P1"},
    Reader{"pgm", decode_pnm, "P2"},
    Reader{"ppm", decode_pnm, "P3"},
    Reader{"pbm", decode_pnm, "P4"},
    Reader{"pgm", decode_pnm, "P5"},
    Reader{"ppm", decode_pnm, "P6"},
    Reader{"pfm", decode_pnm, "PF"},
    Reader{"pfm", decode_pnm, "Pf"},
};
constexpr Reader kTga{"tga", decode_tga, {}};

constexpr std::array kEndings{".png", ".apng", ".jpg", ".jpeg", ".jpe",  ".jfif", ".mpo",
                              ".gif", ".webp", ".tif", ".tiff", ".avif", ".heic", ".heif",
                              ".hif", ".jxl",  ".exr", ".hdr",  ".bmp",  ".dib",  ".pbm",
                              ".pgm", ".ppm",  ".pnm", ".pfm",  ".tga"};

const Reader* reader_of(const InputFile& file) {
  const std::string bytes = file.first(32);
  std::string_view first = bytes;
  // Plain PNM from an editor.
  if (first.starts_with("\xEF\xBB\xBFP")) first.remove_prefix(kByteOrderMark.size());
  for (const Reader& reader : kReaders) {
    if (first.substr(std::min(reader.offset, first.size())).starts_with(reader.signature)) {
      return &reader;
    }
  }
  return could_be_tga(first) ? &kTga : nullptr;
}

Picture decode(const std::string& name, const InputFile& file, Progress& progress) {
  const Reader* const reader = reader_of(file);
  if (reader == nullptr) {
    throw Error(
        "it is not a PNG, JPEG, GIF, WebP, TIFF, HEIC, AVIF, JPEG XL, BMP, TGA, PNM, PFM, HDR or "
        "EXR picture, or its first bytes are damaged");
  }
  auto [image, depth, layers] = reader->decode(file, progress);
  return {name, std::make_shared<const Image>(std::move(image)), reader->format, depth, layers, {}};
}

}  // namespace

Picture load_picture(const std::string& name, Progress& progress) {
  return naming("open", name, [&]() -> Picture {
    if (is_sample(name)) {
      return {name, std::make_shared<const Image>(make_sample(name)), "sample", 8, 1, {}};
    }
    const InputFile file(name);
    Picture picture = decode(name, file, progress);
    picture.stamp = file.stamp();
    return picture;
  });
}

Picture load_picture(const std::string& name) {
  Progress unwatched;
  return load_picture(name, unwatched);
}

Picture decode_picture(const std::string& name, std::string_view bytes, Progress& progress) {
  return naming("open", name,
                [&] { return decode(name, InputFile(Descriptor::holding(bytes)), progress); });
}

bool begins_as_picture(const std::filesystem::path& path) {
  try {
    return reader_of(InputFile(path)) != nullptr;
  } catch (const Error&) {
    return false;
  }
}

bool looks_like_picture(const std::filesystem::path& path) {
  const std::string ending = extension_of(path);
  const bool usual =
      ending.size() > 1 && ending.size() <= 5 && std::isalpha(static_cast<u8>(ending[1])) != 0;
  return usual ? std::ranges::count(kEndings, ending) > 0 : begins_as_picture(path);
}

Picture resized(Picture picture, std::optional<Size> size) {
  if (!size || *size == picture.image->size()) return picture;
  picture.image = naming("resize", picture.name, [&] {
    return std::make_shared<const Image>(scale_to_cover(*picture.image, *size));
  });
  return picture;
}

}  // namespace gridlens
