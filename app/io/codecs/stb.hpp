// stb_image, which decodes BMP, TGA and PSD.
#pragma once

#include <string_view>

#include "app/io/decoding/decoders.hpp"

namespace gridlens {

/// Decodes the file that a header and the bytes after it make. The header is apart so that the
/// caller can mend it. Unlike stb_image, this refuses a file that is cut short.
Image decode_with_stb(std::string_view header, std::string_view body, Progress& progress);

}  // namespace gridlens
