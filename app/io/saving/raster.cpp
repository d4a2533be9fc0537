#include "app/io/saving/raster.hpp"

#include <tbb/parallel_for.h>

#include <limits>

#include "gpu/core/pixels/stored.hpp"
#include "gpu/core/reference.hpp"

namespace gridlens {
namespace {

/// Fills the samples from pixel_at(x, y), which gives an array of red, green, blue and alpha.
template <class PixelAt>
void pack(Raster& raster, const PixelAt& pixel_at) {
  using Sample = decltype(pixel_at(0, 0))::value_type;
  raster.samples.resize(static_cast<std::size_t>(raster.size.area() * raster.channels) *
                        sizeof(Sample));
  tbb::parallel_for(
      0, raster.size.height, [&, grey = raster.grey(), alpha = raster.alpha()](int y) {
        Sample* next = raster.as<Sample>().data() + (i64{y} * raster.size.width * raster.channels);
        for (int x = 0, width = raster.size.width; x < width; ++x) {
          const auto pixel = pixel_at(x, y);
          *next++ = pixel[0];
          if (!grey) next = std::copy_n(&pixel[1], 2, next);
          if (alpha) *next++ = pixel[3];
        }
      });
}

double rounded(double value, Rounding rounding) {
  switch (rounding) {
    case Rounding::kNearest: return std::nearbyint(value);
    case Rounding::kZero: return std::trunc(value);
    case Rounding::kUp: return std::ceil(value);
    case Rounding::kDown: return std::floor(value);
  }
  return value;
}

template <class Integer>
void pack_integers(Raster& raster, const Image& image, double white, Rounding rounding) {
  using Limits = std::numeric_limits<Integer>;
  const Conversion to_codes{.encodes = image.samples() == Samples::kLight};
  pack(raster, [&](int x, int y) {
    const Colour codes = to_codes(image.floats()(x, y));
    std::array<Integer, 4> pixel{};
    for (std::size_t c = 0; c < pixel.size(); ++c) {
      // A float holds a whole number's code only nearly.
      const double value = static_cast<float>(codes[c] * white);
      pixel[c] = static_cast<Integer>(
          std::fmin(std::fmax(rounded(value, rounding), Limits::min()), Limits::max()));
    }
    return pixel;
  });
}

}  // namespace

Raster::Raster(const Image& image, int channel_count, int bits, Rounding rounding)
    : size(image.size()), channels(channel_count), depth(bits), floats(bits == 32) {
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

Raster::Raster(const Image& image, int channel_count, const WideIntegers& integers,
               Rounding rounding)
    : size(image.size()),
      channels(channel_count),
      depth(integers.bits),
      is_signed(integers.is_signed) {
  auto* fill = is_signed ? pack_integers<i32> : pack_integers<u32>;
  if (depth < 32) fill = depth == 8 ? pack_integers<std::int8_t> : pack_integers<std::int16_t>;
  fill(*this, image, integers.white, rounding);
}

}  // namespace gridlens
