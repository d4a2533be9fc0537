// Colours that a file names by two numbers of ITU-T H.273, in place of an ICC profile.
#pragma once

#include <string>

#include "gpu/core/pixels/image.hpp"

namespace gridlens {

/// Numbers that it does not know are taken for sRGB's, as is the cameras' curve of BT.709.
struct ColourTag {
  /// Whether the curve is PQ or HLG, whose light goes past white.
  [[nodiscard]] bool hdr() const;
  /// Of a code from 0 to 1 on such a curve. The reference white of BT.2408 gives 1.
  [[nodiscard]] float light(double code) const;

  /// Gives a picture's codes the full range, and makes those of HDR linear sRGB. Returns the ICC
  /// profile of the outcome, which is empty for sRGB.
  [[nodiscard]] std::string apply_to(Image& image, bool grey) const;

  bool operator==(const ColourTag&) const = default;

  int primaries = 1;
  int curve = 13;
  bool narrow = false;  ///< Black is at 16 and white at 235, in 8 bits.
};

}  // namespace gridlens
