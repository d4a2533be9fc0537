// One encoder for each format. Errors give the cause; the caller adds the name.
#pragma once

#include "app/io/progress.hpp"
#include "app/io/saving/raster.hpp"
#include "gpu/core/backend.hpp"

namespace gridlens {

/// What goes into a file beside its samples. Each encoder takes what its format has room for.
struct Encoding {
  std::string profile;
  Metadata metadata;
  std::optional<Resolution> resolution;
  std::string png_texts;
  std::shared_ptr<const Image> matte;
  int quality = 0;  ///< 0 for lossless.
  Size chroma_step{1, 1};
  std::any exr_header;
  bool keeps_location = false;
  /// The encoder adds the names of the metadata that did not fit.
  std::vector<std::string> left_out;

  /// For a format that Exiv2 writes.
  void embed_in(std::string& file) { left_out = metadata.embed_in(file, profile); }
  [[nodiscard]] bool has_tags() const { return !profile.empty() || !metadata.empty(); }
};

/// It may change the samples.
using Encoder = std::string(Raster&, Encoding&, Progress&);

Encoder to_avif, to_bmp, to_exr, to_hdr, to_jpeg, to_png, to_pnm, to_tga, to_tiff, to_webp;

inline constexpr int kDeepAvifBits = 10;

std::string to_dds(Size size, std::span<const Bc1Block> blocks);

}  // namespace gridlens
