#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "gpu/core/image.hpp"

namespace gridlens {

enum class SampleType : u8 { kByte, kShort, kFloat };

/// How a decoder's pixels lie in memory, and what they mean.
struct RowLayout {
  SampleType sample = SampleType::kByte;
  int colours = 3;        ///< 1 for grey, 3 for RGB, 4 for CMYK.
  int bands = 3;          ///< The samples in a pixel.
  bool alpha = false;     ///< Whether the one after the colours is alpha.
  bool inverted = false;  ///< Grey in which 0 is white, or CMYK in which it is full ink.
  bool premultiplied = false;
  bool lab = false;  ///< The three colours are CIELAB, as a profile would code them.
};

/// Turns a decoder's rows into sRGB with straight alpha. Without a profile, integers are
/// sRGB already and floats are linear light. Any number of threads may use one.
class RowConverter {
 public:
  /// An ICC profile that is broken, or is for other colours, is no reason to refuse the picture.
  explicit RowConverter(const RowLayout& layout, std::string_view profile = {});

  /// False if there is no usable profile, or if it is sRGB by another name.
  [[nodiscard]] bool uses_profile() const { return transform_ != nullptr; }

  /// Makes grey samples stand for these colours, which are spread evenly over their range.
  void look_up_in(const std::vector<Rgba>& palette);

  /// It may change the samples.
  void operator()(void* samples, std::span<Rgba> row) const;
  /// Likewise, and into the floats too if the picture has them.
  void operator()(void* samples, Image& image, int y) const;

  /// What the floats would hold, for samples that need them.
  [[nodiscard]] Samples samples() const;

 private:
  template <class Sample>
  void straighten(Sample* samples, std::size_t pixels) const;
  template <class Sample>
  void convert(Sample* samples, std::span<Rgba> row) const;
  void convert_floats(float* samples, std::span<Rgba> row) const;

  template <class Sample>
  void widen(const Sample* samples, std::span<Colour> row) const;

  RowLayout layout_;
  std::shared_ptr<void> transform_;
  std::shared_ptr<void> float_transform_;
  std::optional<std::array<Colour, 3>> primaries_;  ///< Of floats, in sRGB's.
  bool palette_ = false;
  std::vector<Rgba> greys_;  ///< What the profile or the palette makes of each grey.
};

}  // namespace gridlens
