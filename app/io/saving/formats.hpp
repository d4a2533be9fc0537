// What a picture can be saved as, and what each format has room for.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "app/io/saving/encoders.hpp"

namespace gridlens {

struct SavedFormat {
  /// The bits of `room`. kTags is a colour profile, EXIF and XMP.
  static constexpr int kAlpha = 1, kGrey = 2, kTags = 4, kResolution = 8, kQuality = 16;

  [[nodiscard]] constexpr bool has(int part) const { return (room & part) != 0; }
  [[nodiscard]] constexpr bool holds(int depth) const { return (depths & depth) != 0; }
  [[nodiscard]] constexpr bool is(std::string_view other) const { return ending == other; }

  /// The least depth that is enough, or else the most.
  [[nodiscard]] constexpr int depth_for(int wanted) const {
    int depth = 0;
    for (const int bits : {8, 16, 32}) depth = holds(bits) && depth < wanted ? bits : depth;
    return depth;
  }

  const char* ending;
  const char* other_ending;
  const char* name;
  Encoder* encode;  ///< Null for BC1, whose blocks the filters make.
  int room;
  int depths;  ///< The sum of those that it can have, of 8, 16, and 32 for floats.
  int most_side = kMaxSide;
};

inline constexpr auto kSavedFormats = [] {
  using F = SavedFormat;
  constexpr int kMetadata = F::kTags | F::kResolution;
  return std::array{
      F{".png", ".png", "PNG", to_png, F::kAlpha | F::kGrey | kMetadata, 8 + 16},
      F{".jpg", ".jpeg", "JPEG", to_jpeg, F::kGrey | kMetadata | F::kQuality, 8, 65500},
      F{".webp", ".webp", "WebP", to_webp, F::kAlpha | kMetadata | F::kQuality, 8, 16383},
      F{".avif", ".avif", "AVIF", to_avif, F::kAlpha | F::kGrey | kMetadata | F::kQuality, 8 + 16,
        16384},
      F{".tif", ".tiff", "TIFF", to_tiff, F::kAlpha | F::kGrey | kMetadata, 8 + 16 + 32},
      F{".bmp", ".bmp", "BMP", to_bmp, F::kAlpha | F::kResolution, 8},
      F{".tga", ".tga", "TGA", to_tga, F::kAlpha | F::kGrey, 8},
      F{".ppm", ".pnm", "PPM", to_pnm, 0, 8 + 16},
      F{".pgm", ".pgm", "PGM", to_pnm, F::kGrey, 8 + 16},
      F{".pfm", ".pfm", "PFM", to_pnm, F::kGrey, 32},
      F{".hdr", ".hdr", "HDR", to_hdr, 0, 32},
      F{".exr", ".exr", "EXR", to_exr, F::kAlpha | F::kGrey, 32},
      F{".dds", ".dds", "BC1", nullptr, 0, 8},
  };
}();

inline constexpr auto kSavedEndings = [] {
  std::array<const char*, kSavedFormats.size()> endings{};
  std::ranges::transform(kSavedFormats, endings.begin(), &SavedFormat::ending);
  return endings;
}();

/// A format that loses nothing at this depth.
constexpr const char* lossless_ending(int depth) { return depth == 32 ? ".tif" : ".png"; }

/// By an ending in lower case; null if there is none.
inline const SavedFormat* saved_format(std::string_view ending) {
  const auto* const found = std::ranges::find_if(kSavedFormats, [&](const SavedFormat& format) {
    return format.is(ending) || ending == format.other_ending;
  });
  return found == kSavedFormats.end() ? nullptr : found;
}

}  // namespace gridlens
