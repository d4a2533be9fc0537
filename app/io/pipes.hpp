// Pictures that come through standard input or a pipe.
#pragma once

#include <memory>
#include <string>

#include "app/io/files.hpp"
#include "app/io/progress.hpp"

namespace gridlens {

/// The name of standard input, and of standard output.
inline constexpr std::string_view kStandardStream = "-";

bool is_piped(const std::string& name);

/// Waits for the end of the stream. It can be read only once, so its bytes are kept for later
/// calls.
std::shared_ptr<const InputFile> read_piped(const std::string& name, const Progress& progress);

}  // namespace gridlens
