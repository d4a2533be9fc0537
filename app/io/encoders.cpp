#include "app/io/encoders.hpp"

#include <fmt/core.h>
#include <stb_image_write.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstring>

#include "app/io/vips.hpp"
#include "gpu/core/error.hpp"
#include "gpu/core/float64.hpp"
#include "gpu/core/stored.hpp"

namespace gridlens {
namespace {

/// Fills the samples with the first channels of pixel_at(x, y), which gives an array.
template <class PixelAt>
void pack(Raster& raster, const PixelAt& pixel_at) {
  using Sample = decltype(pixel_at(0, 0))::value_type;
  const auto channels = static_cast<std::size_t>(raster.channels);
  tbb::parallel_for(0, raster.size.height, [&](int y) {
    Sample* next =
        &raster.as<Sample>()[static_cast<std::size_t>(i64{y} * raster.size.width) * channels];
    for (int x = 0; x < raster.size.width; ++x, next += channels) {
      const auto pixel = pixel_at(x, y);
      for (std::size_t c = 0; c < pixel.size(); ++c) {
        if (c < channels) next[c] = pixel[c];
      }
    }
  });
}

template <auto Write>
std::string by_stb(const Raster& raster, Progress& progress) {
  struct Sink {
    std::string bytes;
    Progress* progress;
  } sink{{}, &progress};
  // Room for the header, row padding and runs that do not pay, so that nothing throws inside C.
  sink.bytes.reserve((raster.samples.size() * 4 / 3) +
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

Raster::Raster(const Image& image, int channel_count, int bits, Rounding rounding)
    : size(image.size()),
      channels(channel_count),
      depth(bits),
      samples(static_cast<std::size_t>(size.area() * channels * depth / 8), '\0') {
  const bool light = image.samples() == Samples::kLight;
  const auto colour = [&](int x, int y) {
    return image.deep() ? image.floats()(x, y) : unpacked(image(x, y)) / 255.F;
  };
  if (depth == 8) {
    pack(*this, [&](int x, int y) { return std::bit_cast<std::array<u8, 4>>(image(x, y)); });
  } else if (depth == 16) {
    pack(*this, [&](int x, int y) {
      const Colour c =
          whole_codes(Conversion{.encodes = light}(colour(x, y)) * 65535.F, 65535, rounding);
      return std::array{static_cast<u16>(c[0]), static_cast<u16>(c[1]), static_cast<u16>(c[2]),
                        static_cast<u16>(c[3])};
    });
  } else {
    pack(*this, [&](int x, int y) {
      auto parts = std::bit_cast<std::array<float, 4>>(colour(x, y));
      for (float& part : std::span(parts).first(light ? 0 : 3)) {
        part = static_cast<float>(srgb_to_light(part));
      }
      return parts;
    });
  }
}

std::string by_vips(Raster& raster, const char* format, Progress& progress) {
  using vips::VImage;
  constexpr std::array kFormats{VIPS_FORMAT_UCHAR, VIPS_FORMAT_USHORT, VIPS_FORMAT_FLOAT};
  constexpr std::array kMeanings{VIPS_INTERPRETATION_sRGB, VIPS_INTERPRETATION_RGB16,
                                 VIPS_INTERPRETATION_scRGB};
  const auto kind = static_cast<std::size_t>(raster.depth / 16);
  std::string bytes;
  with_vips("it could not be encoded", [&] {
    const VImage image = VImage(vips_image_new_from_memory(
                                    raster.samples.data(), raster.samples.size(), raster.size.width,
                                    raster.size.height, raster.channels, kFormats.at(kind)))
                             .copy(VImage::option()->set("interpretation", kMeanings.at(kind)));
    const auto on_rows = +[](VipsImage*, VipsProgress* done, Progress* heard) {
      heard->fraction = static_cast<float>(done->percent) / 100;
    };
    vips_image_set_progress(image.get_image(), TRUE);
    g_signal_connect(image.get_image(), "eval", G_CALLBACK(on_rows), &progress);
    void* buffer = nullptr;
    std::size_t length = 0;
    image.write_to_buffer(format, &buffer, &length);
    const std::unique_ptr<void, decltype(&g_free)> owner(buffer, g_free);
    bytes.assign(static_cast<const char*>(buffer), length);
  });
  return bytes;
}

std::string to_bmp(Raster& raster, const char* /*format*/, Progress& progress) {
  return by_stb<stbi_write_bmp_to_func>(raster, progress);
}

std::string to_tga(Raster& raster, const char* /*format*/, Progress& progress) {
  return by_stb<stbi_write_tga_to_func>(raster, progress);
}

/// PFM has its bottom row first, and says by its scale's sign that it is little-endian.
std::string to_pnm(Raster& raster, const char* /*format*/, Progress& /*progress*/) {
  const auto [width, height] = raster.size;
  if (raster.depth == 32) {
    std::string bytes = fmt::format("PF\n{} {}\n-1.0\n", width, height);
    const std::size_t row = raster.samples.size() / static_cast<std::size_t>(height);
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
std::string to_hdr(Raster& raster, const char* /*format*/, Progress& /*progress*/) {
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
