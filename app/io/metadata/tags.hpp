// What reading and writing metadata share.
#pragma once

#include <algorithm>
#include <exiv2/exif.hpp>
#include <exiv2/image.hpp>
#include <exiv2/iptc.hpp>
#include <exiv2/xmp_exiv2.hpp>

#include "app/io/metadata/metadata.hpp"

namespace gridlens {

struct Metadata::Tags {
  Exiv2::ExifData exif;
  Exiv2::XmpData xmp;
  Exiv2::IptcData iptc;
  std::string comment;
  std::string profile;
  std::vector<std::string> losses;
};

/// Must come before any other use of Exiv2.
void start_exiv2();

inline const Exiv2::byte* as_exiv2_bytes(std::string_view bytes) {
  return reinterpret_cast<const Exiv2::byte*>(bytes.data());
}

/// Exiv2 0.27 counts bytes in `long` or 32 bits, and 0.28 in size_t. All take this.
inline u32 exiv2_size(std::string_view bytes) { return static_cast<u32>(bytes.size()); }

using Names = std::initializer_list<std::string_view>;

inline bool is_among(std::string_view name, Names names) {
  return std::ranges::count(names, name) > 0;
}

inline bool holds_any(std::string_view text, Names parts) {
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return text.find(part) != std::string_view::npos; });
}

/// Coordinates, and names of places.
bool is_location(const Exiv2::Metadatum& tag);

inline constexpr const char* kMarkKey = "Xmp.xmp.CreatorTool";
inline constexpr std::string_view kMarkPrefix = "gridlens ";

}  // namespace gridlens
