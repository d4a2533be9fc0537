// Which decoder a file goes to. Content decides, not the name.
#pragma once

#include "app/io/decoding/decoders.hpp"

namespace gridlens {

struct Reader {
  const char* format;  ///< As `gridlens info` names it.
  Decoder* decode;
  FrameOpener* frames = nullptr;
  bool metadata_is_unread = false;  ///< By its decoder, which needs none.
};

/// By a file's first bytes alone.
bool has_picture_signature(std::string_view first);

/// Throws an Error that names the file's type, if no decoder reads that.
const Reader& reader_of(const InputFile& file);

/// `ending` is in lower case, with its dot.
bool is_picture_ending(std::string_view ending);

}  // namespace gridlens
