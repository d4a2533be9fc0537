// A scene's [assignment] table.
#pragma once

#include <filesystem>

#include "app/documents/fields.hpp"
#include "app/documents/scene.hpp"

namespace gridlens {

/// After the scene's settings and source. Kernels' files are looked for in the folder.
void read_assignment(const Field& table, const std::filesystem::path& folder, Scene& scene);

Json to_json(const Homework& homework);

}  // namespace gridlens
