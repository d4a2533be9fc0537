#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "app/io/decoding/decoders.hpp"

namespace gridlens {

enum class SampleType : u8 { kByte, kShort, kFloat };

/// How a decoder's pixels lie in memory, and what they mean.
struct RowLayout {
  /// Grey or RGB, with alpha if the number of bands is even.
  static RowLayout plain(SampleType sample, int bands) {
    return {sample, bands < 3 ? 1 : 3, bands, bands % 2 == 0};
  }
  [[nodiscard]] int depth() const { return 8 << static_cast<int>(sample); }

  SampleType sample = SampleType::kByte;
  int colours = 3;        ///< 1 for grey, 3 for RGB, 4 for CMYK.
  int bands = 3;          ///< The samples in a pixel.
  bool alpha = false;     ///< Whether the one after the colours is alpha.
  bool inverted = false;  ///< Grey in which 0 is white, or CMYK in which it is full ink.
  bool premultiplied = false;
  bool lab = false;  ///< The three colours are CIELAB, as a profile would code them.
};

/// Turns a decoder's rows into RGBA with straight alpha. RGB and grey keep their codes, and CMYK
/// and Lab become sRGB. Floats are taken for linear light. Any number of threads may use one.
class RowConverter {
 public:
  /// An ICC profile that is broken, or is for other colours, is no reason to refuse the picture.
  explicit RowConverter(const RowLayout& layout, std::string_view profile = {});

  /// A picture for the rows, with their depth and their colour space.
  [[nodiscard]] Decoded start(Size size, const Progress& progress) const;

  /// It may change the samples.
  void operator()(void* samples, std::span<Rgba> row) const;
  /// Fills a row's bytes, and its floats if the picture has them. It may change the samples.
  void operator()(void* samples, Image& image, int y) const;
  /// The picture of a whole buffer, whose rows are `pitch` bytes apart.
  [[nodiscard]] Decoded convert_all(void* samples, Size size, std::size_t pitch,
                                    const Progress& progress) const;

 private:
  template <class Sample>
  void straighten(Sample* samples, std::size_t pixels) const;
  template <class Sample>
  void convert(Sample* samples, std::span<Rgba> row) const;
  void convert_floats(float* samples, std::span<Rgba> row) const;

  template <class Sample>
  void widen(const Sample* samples, std::span<Colour> row) const;

  RowLayout layout_;
  std::shared_ptr<const ColourSpace> colour_space_;
  std::shared_ptr<void> transform_;  ///< Of CMYK or Lab.
  std::shared_ptr<void> float_transform_;
};

}  // namespace gridlens
