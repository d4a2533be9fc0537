#pragma once

#include <span>
#include <string>

#include "app/io/file_traits.hpp"
#include "gpu/core/pixels/arithmetic.hpp"

namespace gridlens {

/// A picture's samples as an encoder takes them, in rows without padding.
struct Raster {
  /// Integers are codes, and floats are linear light.
  Raster(const Image& image, int channel_count, int bits, Rounding rounding);
  /// A deep picture as the integers that its source had.
  Raster(const Image& image, int channel_count, const WideIntegers& integers, Rounding rounding);

  /// For an encoder that reads an opaque picture's own rows: it has no samples.
  explicit Raster(View<const Rgba> rows)
      : size{rows.width, rows.height}, channels(3), depth(8), pixels(rows) {}

  template <class Sample>
  std::span<Sample> as() {
    return {reinterpret_cast<Sample*>(samples.data()), samples.size() / sizeof(Sample)};
  }
  [[nodiscard]] bool grey() const { return channels < 3; }
  [[nodiscard]] bool alpha() const { return channels % 2 == 0; }
  [[nodiscard]] std::size_t row_bytes() const {
    return samples.size() / static_cast<std::size_t>(size.height);
  }

  Size size;
  int channels;  ///< Grey or RGB, with alpha if the number is even.
  int depth;     ///< 8, 16 or 32.
  bool floats = false;
  bool is_signed = false;
  std::string samples;
  View<const Rgba> pixels{};
};

}  // namespace gridlens
