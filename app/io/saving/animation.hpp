#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "app/io/files.hpp"
#include "gpu/core/pixels/image.hpp"

namespace gridlens {

/// Whether the name ends in .gif or .webp.
bool can_animate(const std::filesystem::path& path);

/// Saves opaque frames of one size as a GIF or a WebP that loops. For `mark`, see Metadata::marked.
void save_animation(std::span<const Image> frames, int delay_ms, const std::filesystem::path& path,
                    std::string_view mark);

/// Whether it is a GIF that save_animation wrote. Exiv2 reads no tags of that format.
bool is_marked_gif(const InputFile& file);

}  // namespace gridlens
