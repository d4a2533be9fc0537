// The rules for saving a filtered picture, which the window and the commands share.
#pragma once

#include "app/io/pictures.hpp"
#include "app/io/saving/saving.hpp"

namespace gridlens {

/// The settings whose product a file is to hold: for .dds, with BC1.
Settings for_saving(Settings settings, const SavedFormat& format);

/// The picture to filter. BC1 has no room for a colour space, and is made by the filters.
Picture source_for(Picture picture, const SavedFormat& format);

/// What the result of a picture is saved with, unless the user says otherwise. Its matte is still
/// the source's.
SaveOptions save_options(const Picture& picture, const Settings& settings,
                         const std::filesystem::path& path);

/// Takes a matte through the filters that move or mix pixels.
void filter_matte(FileTraits& traits, const Settings& settings);

/// Why a result must not be saved there; empty if it may. A source that holds more than its result
/// is never replaced.
std::string why_irreplaceable(const Picture& picture, const std::filesystem::path& path);

/// For a screenshot, a figure or a map, which replaces only its own kind. Throws an Error.
void require_replaceable(const std::filesystem::path& path, const std::vector<std::string>& inputs,
                         bool overwrite);

inline constexpr const char* kScreenshotMark = "screenshot";
inline constexpr const char* kBc1DropsAlpha = "BC1 drops the transparency, so the result is opaque";

}  // namespace gridlens
