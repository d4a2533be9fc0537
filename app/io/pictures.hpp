// Pictures by name. Errors name the file and the cause.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "gpu/core/image.hpp"

namespace gridlens {

struct Picture {
  std::string name;  ///< As the user gave it: a path, or sample:NAME.
  std::shared_ptr<const Image> image;
  std::string format;
  int depth = 8;
};

/// Content decides the format, not the name.
Picture load_picture(const std::string& name);

/// Scaled to cover a size, if one is given, and cut to it about its middle.
Picture resized(Picture picture, std::optional<Size> size);

/// Whether the extension is one that save_image writes.
bool can_save_as(const std::filesystem::path& path);

/// Throws a UsageError unless can_save_as(path).
void require_save_format(const std::filesystem::path& path);

/// The extension picks the format. Returns a remark for the user if something was lost.
std::string save_image(const Image& image, const std::filesystem::path& path);

}  // namespace gridlens
