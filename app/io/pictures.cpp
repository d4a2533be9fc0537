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

Picture decode(const std::string& name, const std::shared_ptr<const InputFile>& file,
               Progress& progress) {
  const Reader* const reader = reader_of(*file);
  if (reader == nullptr) {
    throw Error(
        "it is not a PNG, JPEG, GIF, WebP, TIFF, HEIC, AVIF, JPEG XL, BMP, TGA, PNM, PFM, HDR or "
        "EXR picture, or its first bytes are damaged");
  }
  auto [image, depth, layers, delays] = reader->decode(*file, progress);
  // As browsers do: files say 0 or 10 ms where they mean nothing by it.
  std::ranges::replace_if(delays, [](int ms) { return ms <= 10; }, 100);
  const bool timed = std::ssize(delays) == layers;
  return {name,
          std::make_shared<const Image>(std::move(image)),
          reader->format,
          depth,
          layers,
          {},
          std::min(progress.layer, layers - 1),
          timed ? std::make_shared<const std::vector<int>>(std::move(delays)) : nullptr,
          layers > 1 ? file : nullptr};
}

Picture paint(const std::string& name, int layer) {
  const Sample& sample = find_sample(name);
  Picture picture;
  picture.name = name;
  picture.format = "sample";
  if (sample.animate == nullptr) {
    picture.image = std::make_shared<const Image>(sample.paint(sample.size));
    picture.depth = picture.image->deep() ? 32 : 8;
    return picture;
  }
  picture.layers = Sample::kFrames;
  picture.layer = std::min(layer, Sample::kFrames - 1);
  picture.delays_ms = std::make_shared<const std::vector<int>>(Sample::kFrames, Sample::kDelayMs);
  picture.image = std::make_shared<const Image>(
      sample.animate(sample.size, static_cast<float>(picture.layer) / Sample::kFrames));
  return picture;
}

}  // namespace

Picture load_picture(const std::string& name, Progress& progress) {
  return naming("open", name, [&] {
    if (is_sample(name)) return paint(name, progress.layer);
    const auto file = std::make_shared<const InputFile>(name);
    Picture picture = decode(name, file, progress);
    picture.stamp = file->stamp();
    return picture;
  });
}

Picture load_layer(const Picture& picture, int layer, Progress& progress) {
  progress.layer = layer;
  Picture other = naming("open", picture.name, [&] {
    return picture.file ? decode(picture.name, picture.file, progress) : paint(picture.name, layer);
  });
  other.stamp = picture.stamp;
  return other;
}

Picture load_picture(const std::string& name) {
  Progress unwatched;
  return load_picture(name, unwatched);
}

Picture decode_picture(const std::string& name, std::string_view bytes, Progress& progress) {
  return naming("open", name, [&] {
    return decode(name, std::make_shared<const InputFile>(Descriptor::holding(bytes)), progress);
  });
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
