// PNG. No library encodes it on several cores, so here each band of rows is a piece of one zlib
// stream.
#include <tbb/parallel_for.h>
#include <zlib.h>

#include "app/io/codecs/png_chunks.hpp"
#include "app/io/decoding/decoders.hpp"
#include "app/io/saving/encoders.hpp"

namespace gridlens {
namespace {

std::string profile_chunk(std::string_view profile) {
  using namespace std::string_literals;
  uLongf length = compressBound(profile.size());
  std::string packed(length, '\0');
  compress(reinterpret_cast<Bytef*>(packed.data()), &length,
           reinterpret_cast<const Bytef*>(profile.data()), profile.size());
  return framed_chunk("iCCP", "ICC profile\0\0"s + packed.substr(0, length));
}

/// Exiv2 0.27 writes no eXIf, and an iCCP that libpng refuses.
std::string own_chunks(const Encoding& encoding) {
  std::string chunks = encoding.png_texts;
  if (!encoding.profile.empty()) chunks += profile_chunk(encoding.profile);
  if (const auto& resolution = encoding.resolution) {
    std::string density(9, '\1');  // The last byte says that the unit is the metre.
    put_big_endian(density, 0, 4, per_metre(resolution->across));
    put_big_endian(density, 4, 4, per_metre(resolution->down));
    chunks += framed_chunk("pHYs", density);
  }
  const std::string exif = encoding.metadata.exif();
  return exif.empty() ? chunks : chunks + framed_chunk("eXIf", exif);
}

std::string header_chunk(const Raster& raster) {
  std::string header(13, '\0');
  put_big_endian(header, 0, 4, static_cast<u32>(raster.size.width));
  put_big_endian(header, 4, 4, static_cast<u32>(raster.size.height));
  header[8] = static_cast<char>(raster.depth);
  header[9] = static_cast<char>((raster.grey() ? 0 : 2) + (raster.alpha() ? 4 : 0));
  return framed_chunk("IHDR", header);
}

/// Each row less the one above, which is PNG's filter 2, with the high byte of a sample first.
std::vector<u8> filtered_rows(Raster& raster, std::size_t first, std::size_t end) {
  const std::size_t length = raster.row_bytes();
  const std::vector<u8> zeros(first == 0 ? length : 0);
  std::vector<u8> rows((end - first) * (length + 1), 2);
  for (std::size_t y = first; y < end; ++y) {
    const u8* const row = &raster.as<u8>()[y * length];
    u8* const out = &rows[((y - first) * (length + 1)) + 1];
    std::transform(row, row + length, y > 0 ? row - length : zeros.data(), out, std::minus<>());
    for (std::size_t i = 0; raster.depth == 16 && i < length; i += 2) std::swap(out[i], out[i + 1]);
  }
  return rows;
}

struct Band {
  Band() = default;
  Band(std::vector<u8> rows, bool last)
      : length(rows.size()), checksum(adler32_z(1, rows.data(), length)) {
    constexpr int kLevel = 4;
    z_stream stream{};
    if (deflateInit2(&stream, kLevel, Z_DEFLATED, -MAX_WBITS, 8, Z_FILTERED) != Z_OK) {
      throw std::bad_alloc();
    }
    std::string packed(deflateBound(&stream, length) + 16, '\0');
    stream.next_in = rows.data();
    stream.avail_in = static_cast<uInt>(length);
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = static_cast<uInt>(packed.size());
    deflate(&stream, last ? Z_FINISH : Z_SYNC_FLUSH);
    deflateEnd(&stream);
    chunk = framed_chunk("IDAT", std::string_view(packed).substr(0, stream.total_out));
  }

  std::size_t length = 0;
  uLong checksum = 0;
  std::string chunk;
};

/// All before the pixels. Exiv2 adds its tags to a file that has none.
std::string head_of(const Raster& raster, Encoding& encoding) {
  const std::string start = std::string(kPngSignature) + header_chunk(raster);
  const std::string end = framed_chunk("IDAT", "") + framed_chunk("IEND", "");
  std::string tagged = start + end;
  if (!encoding.metadata.empty()) encoding.left_out = encoding.metadata.embed_in(tagged, {});
  std::string head = start + own_chunks(encoding);
  for (std::size_t at = start.size(); at + end.size() < tagged.size();) {
    const std::string chunk = tagged.substr(at, PngChunk::kFraming + big_endian(tagged, at, 4));
    if (chunk.substr(4, 4) != "eXIf") head += chunk;
    at += chunk.size();
  }
  return head;
}

}  // namespace

std::string to_png(Raster& raster, Encoding& encoding, Progress& progress) {
  constexpr std::size_t kBandBytes = 512 << 10;
  const auto height = static_cast<std::size_t>(raster.size.height);
  const std::size_t rows = (kBandBytes / raster.row_bytes()) + 1;
  std::vector<Band> bands((height + rows - 1) / rows);
  std::atomic<i64> done = 0;
  tbb::parallel_for(std::size_t{0}, bands.size(), [&](std::size_t i) {
    bands[i] = {filtered_rows(raster, i * rows, std::min((i + 1) * rows, height)),
                i + 1 == bands.size()};
    progress.report(++done, std::ssize(bands));
  });
  std::string().swap(raster.samples);

  constexpr const char* kZlibHeader = "x^";
  std::string file = head_of(raster, encoding) + framed_chunk("IDAT", kZlibHeader);
  std::size_t bytes = file.size() + (3 * PngChunk::kFraming);
  for (const Band& band : bands) bytes += band.chunk.size();
  file.reserve(bytes);
  uLong checksum = 1;
  for (const Band& band : bands) {
    file += band.chunk;
    checksum = adler32_combine(checksum, band.checksum, static_cast<z_off_t>(band.length));
  }
  std::string trailer(4, '\0');
  put_big_endian(trailer, 0, 4, checksum);
  return std::move(file.append(framed_chunk("IDAT", trailer)).append(framed_chunk("IEND", "")));
}

}  // namespace gridlens
