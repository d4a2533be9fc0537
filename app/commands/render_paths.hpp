// Where `gridlens render` puts each result.
#pragma once

#include "app/commands/commands.hpp"

namespace gridlens {

/// One path for each input. All that can be known to be wrong is refused before any work.
std::vector<std::filesystem::path> output_paths(const std::vector<std::string>& inputs,
                                                bool several, const RenderOptions& options);

}  // namespace gridlens
