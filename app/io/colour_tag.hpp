// Colours that a file names by two numbers of ITU-T H.273, in place of an ICC profile.
#pragma once

#include <optional>
#include <string>

#include "app/io/files.hpp"

namespace gridlens {

/// Numbers that it does not know are taken for sRGB's, as is the cameras' curve of BT.709.
struct ColourTag {
  /// Whether the curve is PQ or HLG, whose light goes past white.
  [[nodiscard]] bool hdr() const;
  /// Of a code from 0 to 1 on such a curve. The reference white of BT.2408 gives 1.
  [[nodiscard]] float light(double code) const;
  /// An ICC profile with the primaries and, unless it is one of those two, the curve.
  [[nodiscard]] std::string profile(bool grey = false) const;

  bool operator==(const ColourTag&) const = default;

  int primaries = 1;
  int curve = 13;
  bool narrow = false;  ///< Black is at 16 and white at 235, in 8 bits.
};

/// A tag that is broken is no reason to refuse the picture.
using TagReader = std::optional<ColourTag>(const InputFile&);

/// The nclx property of a HEIC's or an AVIF's main picture, which libvips does not pass on.
TagReader heif_colour_tag;
/// The cICP chunk, likewise.
TagReader png_colour_tag;

}  // namespace gridlens
