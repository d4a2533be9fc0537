#include "app/io/codecs/png_chunks.hpp"

#include <zlib.h>

#include "app/io/decoding/decoders.hpp"

namespace gridlens {

std::vector<PngChunk> png_chunks(const InputFile& file) {
  constexpr std::size_t kMostChunks = 1'000'000;
  std::vector<PngChunk> chunks;
  for (std::size_t offset = kPngSignature.size();
       offset + PngChunk::kFraming <= file.size() && chunks.size() < kMostChunks;) {
    const std::string start = file.part(offset, 8);
    const std::size_t length = big_endian(start, 0, 4);
    if (offset + length + PngChunk::kFraming > file.size()) break;
    if (chunks.emplace_back(PngChunk{start.substr(4), offset, length}).type == "IEND") break;
    offset += length + PngChunk::kFraming;
  }
  return chunks;
}

std::string framed_chunk(std::string_view type, std::string_view data) {
  std::string chunk = std::string(4, '\0').append(type).append(data).append(4, '\0');
  put_big_endian(chunk, 0, 4, data.size());
  put_big_endian(chunk, chunk.size() - 4, 4,
                 crc32_z(0, reinterpret_cast<const Bytef*>(&chunk[4]), type.size() + data.size()));
  return chunk;
}

}  // namespace gridlens
