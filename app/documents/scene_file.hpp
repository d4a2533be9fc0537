// Scenes as TOML files. Errors name the file, and the key or line.
#pragma once

#include <filesystem>

#include "app/documents/scene.hpp"

namespace gridlens {

/// A file, builtin:NAME, or all the .toml files of a folder in the order of their names. The files
/// that a scene names are then given by absolute paths.
std::vector<Scene> load_scenes(const std::string& name);

std::vector<Scene> builtin_lessons();

void save_scene(const Scene& scene, const std::filesystem::path& path);

/// "timing,grid", one of the two, or "none".
Overlays parse_overlays(std::string_view text);

}  // namespace gridlens
