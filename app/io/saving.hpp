// Pictures into files. Errors name the file and the cause.
#pragma once

#include <filesystem>
#include <string>

#include "app/io/progress.hpp"
#include "gpu/core/image.hpp"

namespace gridlens {

/// Whether the extension is one that save_image writes.
bool can_save_as(const std::filesystem::path& path);

/// Throws a UsageError unless can_save_as(path).
void require_save_format(const std::filesystem::path& path);

/// The extension picks the format. Returns a remark for the user if something was lost.
std::string save_image(const Image& image, const std::filesystem::path& path, Progress& progress);
std::string save_image(const Image& image, const std::filesystem::path& path);

std::string to_png(const Image& image, Progress& progress);

}  // namespace gridlens
