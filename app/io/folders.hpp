// The pictures of a folder, in natural order.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace gridlens {

/// Hidden files are left out. Throws an Error, with the folder's name, if it cannot be read.
std::vector<std::string> pictures_in(const std::filesystem::path& folder);

/// The names of what pictures_in passes over, with / after a folder's. Hidden files count only if
/// they look like pictures.
std::vector<std::string> passed_over_in(const std::filesystem::path& folder);

/// A file's folder, as a path that can be opened.
std::filesystem::path folder_of(const std::filesystem::path& file);

/// Those of a file's folder, as far as that can be read. The file is among them, as it is named.
std::vector<std::string> pictures_beside(const std::string& file);

/// The names, with each folder's pictures in its place.
std::vector<std::string> with_folders_opened(const std::vector<std::string>& names);

}  // namespace gridlens
