// The chunks of a PNG, for those that libvips neither reads nor writes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "app/io/files.hpp"

namespace gridlens {

inline constexpr std::string_view kPngSignature = "\x89PNG\r\n\x1A\n";

struct PngChunk {
  /// The length, the type and the checksum.
  static constexpr std::size_t kFraming = 12;

  [[nodiscard]] std::string data(const InputFile& file) const {
    return file.part(offset + 8, length);
  }

  std::string type;
  std::size_t offset = 0;  ///< Of its framing.
  std::size_t length = 0;  ///< Of its data.
};

/// Those that are whole, up to the last.
std::vector<PngChunk> png_chunks(const InputFile& file);

/// As it lies in a file.
std::string framed_chunk(std::string_view type, std::string_view data);

}  // namespace gridlens
