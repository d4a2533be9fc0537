#include "app/io/decoding/readers.hpp"

#include <gio/gio.h>

#include <array>

#include "app/io/codecs/heif.hpp"
#include "gpu/core/support/glib_text.hpp"

namespace gridlens {
namespace {

using namespace std::string_view_literals;

constexpr Reader kPng{"png", decode_png, png_frames};
constexpr Reader kJpeg{"jpeg", decode_jpeg};
constexpr Reader kGif{"gif", decode_gif, gif_frames};
constexpr Reader kWebp{"webp", decode_webp, webp_frames};
constexpr Reader kTiff{"tiff", decode_tiff, nullptr, true};
constexpr Reader kAvif{"avif", decode_avif, avif_frames};
constexpr Reader kAvifCollection{"avif", decode_heif};
constexpr Reader kHeic{"heic", decode_heif};
constexpr Reader kJxl{"jxl", decode_jxl, jxl_frames};
constexpr Reader kJp2{"jp2", decode_jp2, nullptr, true};
constexpr Reader kRaw{"raw", decode_raw, nullptr, true};
constexpr Reader kPsd{"psd", decode_psd, nullptr, true};
constexpr Reader kDds{"dds", decode_dds};
constexpr Reader kExr{"exr", decode_exr};
constexpr Reader kHdr{"hdr", decode_hdr};
constexpr Reader kBmp{"bmp", decode_bmp};
constexpr Reader kTga{"tga", decode_tga};
constexpr Reader kPbm{"pbm", decode_pnm};
constexpr Reader kPgm{"pgm", decode_pnm};
constexpr Reader kPpm{"ppm", decode_pnm};
constexpr Reader kPfm{"pfm", decode_pnm};

struct Signature {
  const Reader* reader;
  std::string_view bytes;
  std::size_t offset = 0;
};

// clang-format off
constexpr auto kSignatures = std::to_array<Signature>({
    {&kPng, "\x89PNG"},
    {&kJpeg, "\xFF\xD8\xFF"},
    {&kGif, "GIF8"},
    {&kWebp, "WEBPVP8", 8},
    {&kTiff, "II*\0"sv}, {&kTiff, "MM\0*"sv}, {&kTiff, "II+\0"sv}, {&kTiff, "MM\0+"sv},
    {&kHeic, "ftypavi", 4}, {&kHeic, "ftyphe", 4}, {&kHeic, "ftypmif", 4}, {&kHeic, "ftypmsf1", 4},
    {&kJxl, "\xFF\x0A"}, {&kJxl, "JXL \r\n\x87\n", 4},
    {&kJp2, "jP  \r\n\x87\n", 4}, {&kJp2, "\xFF\x4F\xFF\x51"},
    {&kRaw, "IIRO"}, {&kRaw, "IIRS"}, {&kRaw, "MMOR"}, {&kRaw, "IIU\0"sv}, {&kRaw, "FUJIFILM"},
    {&kRaw, "ftypcrx ", 4}, {&kRaw, "HEAPCCDR", 6}, {&kRaw, "\0MRM"sv},
    {&kPsd, "8BPS"},
    {&kDds, "DDS "},
    {&kExr, "v/1\x01"},
    {&kHdr, "#?RADIANCE"}, {&kHdr, "#?RGBE"},
    {&kBmp, "BM"},
    {&kPbm, "P1"}, {&kPgm, "P2"}, {&kPpm, "P3"}, {&kPbm, "P4"}, {&kPgm, "P5"}, {&kPpm, "P6"},
    {&kPfm, "PF"}, {&kPfm, "Pf"},
});

constexpr std::array kEndings{
    ".png", ".apng", ".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".gif", ".webp", ".tif", ".tiff",
    ".avif", ".avifs", ".heic", ".heif", ".hif", ".jxl", ".jp2", ".j2k", ".jpf", ".jpx", ".psd",
    ".dds", ".exr", ".hdr", ".bmp", ".dib", ".tga", ".pbm", ".pgm", ".ppm", ".pnm", ".pfm",
    ".dng", ".cr2", ".cr3", ".crw", ".nef", ".nrw", ".arw", ".sr2", ".srf", ".orf", ".rw2", ".raf",
    ".pef", ".srw", ".mrw", ".3fr", ".iiq", ".rwl", ".erf", ".kdc", ".dcr"};
// clang-format on

const Reader* reader_by_signature(std::string_view first) {
  // Plain PNM from an editor.
  if (first.starts_with("\xEF\xBB\xBFP")) first.remove_prefix(kByteOrderMark.size());
  for (const auto& [reader, bytes, offset] : kSignatures) {
    if (first.substr(std::min(offset, first.size())).starts_with(bytes)) return reader;
  }
  return could_be_tga(first) ? &kTga : nullptr;
}

[[noreturn]] void refuse(std::string_view first) {
  const GlibText type(g_content_type_guess(nullptr, reinterpret_cast<const u8*>(first.data()),
                                           first.size(), nullptr));
  if (g_content_type_is_unknown(type.get()) != 0) {
    throw Error("it is not a picture of a known format, or its first bytes are damaged");
  }
  const GlibText name(g_content_type_get_description(type.get()));
  throw Error(
      fmt::format("its format is {} ({}), which gridlens does not read", name.get(), type.get()));
}

}  // namespace

bool has_picture_signature(std::string_view first) { return reader_by_signature(first) != nullptr; }

const Reader& reader_of(const InputFile& file) {
  const std::string first = file.first(4096);
  const Reader* const reader = reader_by_signature(first);
  if (reader == nullptr) refuse(first);
  if (reader == &kTiff && tiff_holds_raw(file)) return kRaw;
  if (reader == &kHeic && (has_brand(first, "avif") || has_brand(first, "avis"))) {
    return is_plain_avif(file) ? kAvif : kAvifCollection;
  }
  return *reader;
}

bool is_picture_ending(std::string_view ending) { return std::ranges::count(kEndings, ending) > 0; }

}  // namespace gridlens
