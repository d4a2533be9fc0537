#pragma once

#include <string>

namespace gridlens {

/// What `gridlens --help` prints: the filters, and then the most used commands and flags.
std::string short_help();

/// The end of `gridlens --help-all`.
extern const char* const kExamples;

}  // namespace gridlens
