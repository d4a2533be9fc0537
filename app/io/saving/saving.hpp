// Pictures into files. Errors name the file and the cause.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "app/io/saving/formats.hpp"

namespace gridlens {

/// Whether the extension is one that save_image writes, at that depth if one is given.
bool can_save_as(const std::filesystem::path& path, std::optional<int> depth = {});

/// By the extension. Throws a UsageError unless can_save_as(path, depth).
const SavedFormat& require_save_format(const std::filesystem::path& path,
                                       std::optional<int> depth = {});

enum class KeptMetadata : u8 { kAll, kNone, kAllButLocation };

struct SaveOptions {
  /// From 1 to 100, or 0 for lossless.
  [[nodiscard]] int quality_in(const SavedFormat& format) const;

  int depth = 8;  ///< 8, 16, or 32 for floats. A format that lacks it takes its nearest.
  Rounding rounding = Rounding::kNearest;
  std::span<const Bc1Block> blocks = {};  ///< For .dds.
  FileTraits traits = {};
  std::optional<int> quality = {};
  KeptMetadata metadata = KeptMetadata::kAllButLocation;
  Rgba background{255, 255, 255, 255};  ///< In sRGB, for a format with no alpha.
  bool srgb = false;
  std::string_view mark = {};  ///< See Metadata::marked.
  /// Called once the picture is no longer read, so that its memory can serve the file.
  std::function<void()> release_image = {};
};

inline constexpr const char* kLocation = "the location";

/// What a file of this format would lack, each as in "the location".
std::vector<std::string> left_out(const SavedFormat& format, bool transparent,
                                  const SaveOptions& options);

struct EncodedImage {
  std::string bytes;
  std::vector<std::string> left_out;
};

/// Its errors give only the cause.
EncodedImage encode_image(const Image& image, const SavedFormat& format, const SaveOptions& options,
                          Progress& progress);

/// The extension picks the format. Returns what was left out.
std::vector<std::string> save_image(const Image& image, const std::filesystem::path& path,
                                    const SaveOptions& options, Progress& progress);
std::vector<std::string> save_image(const Image& image, const std::filesystem::path& path,
                                    const SaveOptions& options = {});

/// "a, b and c"
std::string listed(std::span<const std::string> names);

}  // namespace gridlens
