// Pictures into files. Errors name the file and the cause.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "app/io/progress.hpp"
#include "gpu/core/backend.hpp"

namespace gridlens {

/// Whether the extension is one that save_image writes, at that depth if one is given.
bool can_save_as(const std::filesystem::path& path, std::optional<int> depth = {});

/// Throws a UsageError unless can_save_as(path, depth).
void require_save_format(const std::filesystem::path& path, std::optional<int> depth = {});

/// The settings whose product a file is to hold: with no exposure, and for .dds with BC1.
Settings for_saving(Settings settings, const std::filesystem::path& path);

struct SaveOptions {
  int depth = 8;  ///< 8, 16, or 32 for floats. A format that lacks it takes its nearest.
  Rounding rounding = Rounding::kNearest;
  std::span<const Bc1Block> blocks;  ///< For .dds.
};

/// The extension picks the format. Returns a remark for the user if something was lost.
std::string save_image(const Image& image, const std::filesystem::path& path,
                       const SaveOptions& options, Progress& progress);
std::string save_image(const Image& image, const std::filesystem::path& path,
                       const SaveOptions& options = {});

inline constexpr const char* kBc1DropsAlpha = "BC1 drops the transparency, so the result is opaque";

std::string to_png(const Image& image, Progress& progress);

}  // namespace gridlens
