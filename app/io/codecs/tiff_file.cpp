#include "app/io/codecs/tiff_file.hpp"

#include <charconv>
#include <cmath>
#include <cstring>

#include "app/io/colour/primaries.hpp"

namespace gridlens {

Tiff::Tiff(const InputFile& file, int page) {
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
      TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
  const auto fail = [](TIFF*, void* context, const char*, const char* format, va_list arguments) {
    Cause& cause = static_cast<Tiff*>(context)->cause_;
    if (cause.front() == 0) std::vsnprintf(cause.data(), cause.size(), format, arguments);
    return 1;
  };
  const auto warn = [](TIFF*, void* context, const char*, const char* format, va_list) {
    static_cast<Tiff*>(context)->undeclared_ |=
        std::strstr(format, "ExtraSamples doesn't match") != nullptr;
    return 1;
  };
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), fail, this);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), warn, this);
  tiff_.reset(TIFFOpenExt(file.neutral_path().c_str(), "rm", options.get()));  // Not mapped.
  require(tiff_ != nullptr);
  const std::vector<u64> directories = find_pages();
  pages_ = static_cast<int>(directories.size());
  cause_ = {};
  undeclared_ = false;
  require(TIFFSetSubDirectory(
              get(), directories[static_cast<std::size_t>(std::min(page, pages_ - 1))]) != 0);
  if (pages_ > 1) return;
  pages_ = pages_in_stack();
  pages_before_ = std::min(page, pages_ - 1);
}

std::vector<u64> Tiff::find_pages() {
  constexpr u16 kLinearRaw = 34892;
  const std::vector first{TIFFCurrentDirOffset(get())};
  std::vector<u64> pages;
  const auto consider = [&] {
    const u16 meaning = field(TIFFTAG_PHOTOMETRIC);
    raw_ |= meaning == PHOTOMETRIC_CFA || meaning == kLinearRaw ||
            field<const u8*>(TIFFTAG_DNGVERSION, nullptr) != nullptr;
    const bool whole =
        (field<u32>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0;
    if (whole) pages.push_back(TIFFCurrentDirOffset(get()));
  };
  const std::span<const u64> listed = list<u16, u64>(TIFFTAG_SUBIFD);
  const std::vector<u64> children(listed.begin(), listed.end());
  for (consider(); TIFFReadDirectory(get()) != 0;) consider();
  const bool found = !pages.empty();
  std::vector<u64> in_chain = pages;
  for (const u64 child : children) {
    if (TIFFSetSubDirectory(get(), child) != 0) consider();
  }
  if (found) return in_chain;
  return pages.empty() ? first : pages;
}

int Tiff::pages_in_stack() const {
  constexpr std::string_view kKey = "\nimages=";
  const std::string_view description = field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
  const std::size_t at = description.find(kKey);
  int count = 1;
  if (description.starts_with("ImageJ=") && at != std::string_view::npos &&
      field(TIFFTAG_COMPRESSION) == COMPRESSION_NONE && TIFFIsTiled(get()) == 0) {
    const std::string_view number = description.substr(at + kKey.size());
    std::from_chars(number.data(), number.data() + number.size(), count);
  }
  return std::max(count, 1);
}

void Tiff::require(bool succeeded) const {
  if (succeeded) return;
  std::string_view cause = cause_.data();
  if (cause.starts_with('/')) cause.remove_prefix(std::min(cause.find(": ") + 2, cause.size()));
  throw Error(fmt::format("the TIFF data is damaged, cut short or of a rare kind ({})", cause));
}

std::string Tiff::profile() const {
  const std::span<const char> embedded = list<u32, char>(TIFFTAG_ICCPROFILE);
  if (!embedded.empty()) return {embedded.begin(), embedded.end()};
  const float* corners = nullptr;
  if (TIFFGetField(get(), TIFFTAG_PRIMARYCHROMATICITIES, &corners) == 0) return {};
  Primaries stated{{corners[0], corners[1]}, {corners[2], corners[3]}, {corners[4], corners[5]}};
  if (const float* white = nullptr; TIFFGetField(get(), TIFFTAG_WHITEPOINT, &white) != 0) {
    stated.white = {white[0], white[1]};
  }
  if (stated.are_srgb()) return {};
  return make_profile(stated, field(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP ? 1 : 2.2, false);
}

void Tiff::describe(FileTraits& traits) const {
  const double across = field<float>(TIFFTAG_XRESOLUTION);
  const double down = field<float>(TIFFTAG_YRESOLUTION);
  const u16 unit = field(TIFFTAG_RESOLUTIONUNIT);
  if (across > 0 && down > 0 && std::isfinite(across + down)) {
    const double per_inch = unit == RESUNIT_CENTIMETER ? 2.54 : 1;
    if (unit != RESUNIT_NONE) traits.resolution = {per_inch * across, per_inch * down};
    const double height = across / down;
    if (std::abs(height - 1) > 0.01 && height >= 0.1 && height <= 10) traits.pixel_height = height;
  }
  const auto has = [&](u32 tag) {
    for (int i = 0; i < TIFFGetTagListCount(get()); ++i) {
      if (TIFFGetTagListEntry(get(), i) == tag) return true;
    }
    return false;
  };
  constexpr u32 kGeoKeys = 34735;
  if (has(kGeoKeys)) traits.extras.emplace_back("GeoTIFF's map coordinates");
  if (has(TIFFTAG_IMAGESOURCEDATA)) traits.extras.emplace_back("Photoshop's separate layers");
  // tifffile says so of a stack that it has written as ImageJ does.
  const std::string_view description = field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
  if (field<u32>(TIFFTAG_IMAGEDEPTH) > 1 ||
      description.find(R"("truncated": true)") != std::string_view::npos) {
    traits.extras.emplace_back("more slices");
  }
}

bool tiff_holds_raw(const InputFile& file) {
  if (file.part(8, 2) == "CR") return true;
  try {
    return Tiff(file, 0).holds_raw();
  } catch (const Error&) {
    return libraw_knows(
        file);  // Some cameras' first directory has no picture, which libtiff refuses.
  }
}

}  // namespace gridlens
