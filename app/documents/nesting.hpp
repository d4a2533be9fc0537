// Limits on the shape of JSON and TOML, whose parsers take time, memory and stack without bound.
#pragma once

#include <string_view>

namespace gridlens {

inline constexpr int kMostNesting = 32;
/// In one JSON object, or in a whole TOML file.
inline constexpr int kMostKeys = 1000;

/// Reads either language once, building nothing. Throws an Error that gives the line and the limit.
void require_modest_shape(std::string_view text);

}  // namespace gridlens
