// What HEIC and AVIF share, as both are HEIF files.
#pragma once

#include "app/io/colour/colour_tag.hpp"
#include "app/io/decoding/decoders.hpp"

namespace gridlens {

inline constexpr const char* kGainMap = "an HDR gain map";

/// Whether the box that a file begins with lists a brand, such as "avif".
bool has_brand(std::string_view start, std::string_view brand);

/// A profile wins over the nclx tag, except over one of HDR, which it can only come near.
void tag_heif(Decoded& decoded, std::string_view profile, ColourTag tag);

}  // namespace gridlens
