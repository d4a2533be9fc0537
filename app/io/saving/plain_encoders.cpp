// The formats that have little beside their samples: BMP, TGA, PNM, PFM, HDR and DDS.
#include <fmt/core.h>
#include <stb_image_write.h>

#include <algorithm>

#include "app/io/decoding/decoders.hpp"
#include "app/io/saving/encoders.hpp"

namespace gridlens {
namespace {

template <auto Write>
std::string by_stb(const Raster& raster, Progress& progress) {
  struct Sink {
    std::string bytes;
    Progress* progress;
  } sink{{}, &progress};
  // Room for the header, row padding and runs that do not pay, so that nothing throws inside C.
  sink.bytes.reserve((raster.samples.size() * 2) +
                     (4 * static_cast<std::size_t>(raster.size.height)) + 256);
  const auto append = [](void* context, void* data, int length) {
    auto& [bytes, heard] = *static_cast<Sink*>(context);
    bytes.append(static_cast<const char*>(data), static_cast<std::size_t>(length));
    heard->fraction.store(static_cast<float>(bytes.size()) / static_cast<float>(bytes.capacity()),
                          std::memory_order_relaxed);
  };
  if (Write(append, &sink, raster.size.width, raster.size.height, raster.channels,
            raster.samples.data()) == 0) {
    throw Error("it could not be encoded");
  }
  return std::move(sink.bytes);
}

}  // namespace

std::string to_bmp(Raster& raster, Encoding& encoding, Progress& progress) {
  constexpr std::size_t kResolutionField = 38;
  std::string file = by_stb<stbi_write_bmp_to_func>(raster, progress);
  if (const auto& resolution = encoding.resolution) {
    put_little_endian(file, kResolutionField, 4, per_metre(resolution->across));
    put_little_endian(file, kResolutionField + 4, 4, per_metre(resolution->down));
  }
  return file;
}

std::string to_tga(Raster& raster, Encoding& /*encoding*/, Progress& progress) {
  return by_stb<stbi_write_tga_to_func>(raster, progress);
}

/// PFM has its bottom row first, and says by its scale's sign that it is little-endian.
std::string to_pnm(Raster& raster, Encoding& /*encoding*/, Progress& /*progress*/) {
  const auto [width, height] = raster.size;
  if (raster.depth == 32) {
    std::string bytes = fmt::format("P{}\n{} {}\n-1.0\n", raster.grey() ? 'f' : 'F', width, height);
    const std::size_t row = raster.row_bytes();
    for (std::size_t end = raster.samples.size(); end > 0; end -= row) {
      bytes.append(raster.samples, end - row, row);
    }
    return bytes;
  }
  if (raster.depth == 16) {
    for (u16& sample : raster.as<u16>()) sample = __builtin_bswap16(sample);
  }
  return fmt::format("P{}\n{} {}\n{}\n", raster.channels == 1 ? 5 : 6, width, height,
                     (1 << raster.depth) - 1)
      .append(raster.samples);
}

/// Rows without runs. libvips' writer would take a step off the mantissa of each power of two.
std::string to_hdr(Raster& raster, Encoding& /*encoding*/, Progress& /*progress*/) {
  std::string bytes = fmt::format("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {} +X {}\n",
                                  raster.size.height, raster.size.width);
  const std::span floats = raster.as<float>();
  for (std::size_t i = 0; i < floats.size(); i += 3) {
    // There is no sign, no NaN and no infinity.
    const Colour c = within(Colour{floats[i], floats[i + 1], floats[i + 2], 0}, 0, 1e38F);
    const float most = std::max({c[0], c[1], c[2]});
    Rgba coded{};
    if (most > 1e-32F) {
      const int exponent = std::ilogb(most) + 1;
      coded = packed(c * std::ldexp(256.F, -exponent));
      coded.a = static_cast<u8>(exponent + 128);
    }
    bytes.append(reinterpret_cast<const char*>(&coded), sizeof coded);
  }
  return bytes;
}

std::string to_dds(Size size, std::span<const Bc1Block> blocks) {
  std::array<u32, 32> header{0x20534444,  // "DDS "
                             124,
                             0x81007,
                             static_cast<u32>(size.height),
                             static_cast<u32>(size.width),
                             static_cast<u32>(blocks.size_bytes())};
  header[19] = 32;
  header[20] = 4;           // The pixel format is a name,
  header[21] = 0x31545844;  // "DXT1".
  header[27] = 0x1000;      // A texture.
  return std::string(reinterpret_cast<const char*>(header.data()), sizeof header)
      .append(reinterpret_cast<const char*>(blocks.data()), blocks.size_bytes());
}

}  // namespace gridlens
