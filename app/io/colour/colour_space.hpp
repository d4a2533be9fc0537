#pragma once

#include <memory>
#include <mutex>
#include <string>

#include "gpu/core/pixels/colour_table.hpp"
#include "gpu/core/pixels/image.hpp"

namespace gridlens {

/// What a picture's codes stand for, by an RGB or a grey ICC profile. Any thread may use one.
class ColourSpace {
 public:
  /// Null if the profile is broken or is for other colours, which is no reason to refuse a picture.
  static std::shared_ptr<const ColourSpace> of(std::string_view profile, bool grey);

  ColourSpace(std::string_view profile, bool grey);

  /// For a file of one channel, or of three. A grey space has both.
  [[nodiscard]] const std::string& profile(bool grey) const { return grey ? grey_ : rgb_; }
  /// As the profile describes itself.
  [[nodiscard]] std::string name() const;
  /// Whether it moves no colour by more than one code.
  [[nodiscard]] bool is_srgb() const { return srgb_; }

  /// The picture with sRGB's codes, clipped.
  [[nodiscard]] Image in_srgb(const Image& codes) const;
  /// The codes of an sRGB colour, or the nearest that there are.
  [[nodiscard]] Rgba from_srgb(Rgba colour) const;
  /// The picture as linear sRGB in floats, unclipped.
  [[nodiscard]] Image in_light(const Image& codes) const;
  /// Takes the floats that a picture has for codes, and puts linear sRGB in their place.
  void convert_to_light(Image& image) const;

  /// For the screen. It is made when it is first asked for.
  [[nodiscard]] const ColourTable& table() const;

 private:
  std::string rgb_;
  std::string grey_;
  std::shared_ptr<void> to_bytes_;
  std::shared_ptr<void> to_light_;
  bool srgb_ = false;
  bool linear_srgb_ = false;
  mutable std::once_flag table_made_;
  mutable ColourTable table_;
};

}  // namespace gridlens
