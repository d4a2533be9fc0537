// Pictures by name. Errors name the file and the cause.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "app/io/file_traits.hpp"
#include "app/io/files.hpp"
#include "app/io/progress.hpp"
#include "gpu/core/pixels/image.hpp"

namespace gridlens {

struct Picture {
  std::string name;  ///< As the user gave it: a path, sample:NAME, or - for standard input.
  std::shared_ptr<const Image> image;
  std::string format;
  int depth = 8;
  int layers = 1;
  std::optional<Stamp> stamp;  ///< Of its file as it was read, if it has one.
  int layer = 0;
  std::shared_ptr<const std::vector<int>> delays_ms;  ///< Of each layer, if it is an animation.
  std::shared_ptr<const InputFile> file;              ///< Kept open while it has other layers.
  std::shared_ptr<const FileTraits> traits = FileTraits::none();

  /// Whether its name would open it again. That of a pasted one would not.
  [[nodiscard]] bool has_source() const { return stamp || format == "sample"; }
  /// The bits that a saved copy needs: an HDR photograph has become floats.
  [[nodiscard]] int saved_depth() const { return image->samples() == Samples::kLight ? 32 : depth; }
};

/// Content decides the format, not the name. The progress says which layer.
Picture load_picture(const std::string& name, Progress& progress);
Picture load_picture(const std::string& name);
/// Another layer of the same picture.
Picture load_layer(const Picture& picture, int layer, Progress& progress);
/// From a file's bytes. It has no stamp.
Picture decode_picture(const std::string& name, std::string_view bytes, Progress& progress);

bool begins_as_picture(const std::filesystem::path& path);
/// By its ending or, if it has none of the usual shape, by its first bytes. It is quick enough for
/// a whole folder.
bool looks_like_picture(const std::filesystem::path& path);

/// Leaves the picture without one. It is copied only if another has it too, and else moved from: so
/// a picture's image must not be made const.
Image take_image(Picture& picture);

/// Scaled to cover a size, if one is given, and cut to it about its middle.
Picture resized(Picture picture, std::optional<Size> size);

}  // namespace gridlens
