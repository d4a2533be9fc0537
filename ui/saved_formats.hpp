// What a picture can be saved as, and what each format can hold.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "gpu/core/image.hpp"

namespace gridlens {

struct SavedFormat {
  const char* ending;
  const char* other_ending;
  const char* name;
  bool holds_alpha;
  int depths;  ///< The sum of those that it can have, of 8, 16, and 32 for floats.
  int most_side = kMaxSide;

  [[nodiscard]] constexpr bool holds(int depth) const { return (depths & depth) != 0; }
};

inline constexpr std::array kSavedFormats{
    SavedFormat{".png", ".png", "PNG", true, 8 + 16},
    SavedFormat{".jpg", ".jpeg", "JPEG", false, 8, 65500},
    SavedFormat{".webp", ".webp", "WebP", true, 8, 16383},
    SavedFormat{".tif", ".tiff", "TIFF", true, 8 + 16 + 32},
    SavedFormat{".bmp", ".bmp", "BMP", true, 8},
    SavedFormat{".tga", ".tga", "TGA", true, 8},
    SavedFormat{".ppm", ".pnm", "PPM", false, 8 + 16},
    SavedFormat{".pgm", ".pgm", "PGM", false, 8 + 16},
    SavedFormat{".pfm", ".pfm", "PFM", false, 32},
    SavedFormat{".hdr", ".hdr", "HDR", false, 32},
    SavedFormat{".exr", ".exr", "EXR", true, 32},
    SavedFormat{".dds", ".dds", "BC1", false, 8},
};

inline constexpr auto kSavedEndings = [] {
  std::array<const char*, kSavedFormats.size()> endings{};
  std::ranges::transform(kSavedFormats, endings.begin(), &SavedFormat::ending);
  return endings;
}();

/// For a result that nobody has named: a format that loses nothing at this depth.
constexpr const char* usual_ending(int depth) { return depth == 32 ? ".tif" : ".png"; }

/// By an ending in lower case; null if there is none.
inline const SavedFormat* saved_format(std::string_view ending) {
  const auto* const found = std::ranges::find_if(kSavedFormats, [&](const SavedFormat& format) {
    return ending == format.ending || ending == format.other_ending;
  });
  return found == kSavedFormats.end() ? nullptr : found;
}

}  // namespace gridlens
