// What a file says of a picture beside its pixels, so that a saved result can say it too.
#pragma once

#include <any>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "app/io/colour/colour_space.hpp"
#include "app/io/metadata/metadata.hpp"

namespace gridlens {

/// A TIFF's integers that are signed or wider than 16 bits: measurements or labels, as a rule.
struct WideIntegers {
  int bits = 32;  ///< 8, 16 or 32.
  bool is_signed = false;
  double white = 1;  ///< The integer that a float of 1 stands for.
};

struct FileTraits {
  /// For a picture that has no file.
  static std::shared_ptr<const FileTraits> none() {
    static const auto traits = std::make_shared<const FileTraits>();
    return traits;
  }

  /// The colour space, unless the codes can be taken for sRGB's.
  [[nodiscard]] const ColourSpace* own_colours() const {
    return colour_space && !colour_space->is_srgb() ? colour_space.get() : nullptr;
  }

  [[nodiscard]] bool has_location() const { return metadata.has_location() || !png_places.empty(); }

  /// For a picture whose rows have become its columns.
  void transpose() {
    pixel_height = 1 / pixel_height;
    chroma_step = chroma_step.transposed();
    if (resolution) std::swap(resolution->across, resolution->down);
  }

  std::shared_ptr<const ColourSpace> colour_space;  ///< Null if it has no tag, and for floats.
  bool grey = false;                                ///< It has one channel of colour.
  std::optional<Resolution> resolution;
  double pixel_height = 1;  ///< In widths of a pixel.
  std::optional<WideIntegers> integers;
  int jpeg_quality = 0;    ///< 0 for any other format.
  Size chroma_step{1, 1};  ///< The pixels that share a JPEG's chroma.
  bool lossless_avif = false;
  Metadata metadata;
  bool regions_moved =
      false;  ///< The places that the metadata marks, such as faces, are elsewhere now.
  /// A PNG's text chunks, as they lie in the file: those that name a place, and the others.
  std::string png_places, png_texts;
  std::any exr_header;  ///< For its attributes.
  /// Straight alpha cannot hold light where alpha is 0. A picture with such light is opened as it
  /// looks over black, and its alpha is kept here, as a grey picture in floats.
  std::shared_ptr<const Image> matte;

  std::vector<std::string> layer_names;  ///< One for each layer, or none.
  /// What else is in the file, which is neither shown nor saved: "a depth map".
  std::vector<std::string> extras;
  bool cut_short = false;
};

}  // namespace gridlens
