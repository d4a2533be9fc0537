// What both compilers are given, and what is made of their answers.
#pragma once

#include "gpu/core/user_kernel/host.hpp"

namespace gridlens {

/// What both compilers are told that a kernel's source is called.
inline constexpr std::string_view kOwnFile = "your-kernel.cu";
inline constexpr const char* kSignatureSymbol = "gridlens_signature";
/// Where the simulator puts its headers for the compiler.
inline constexpr const char* kHeadersFolder = "gridlens-headers";

/// Whether it is a header of the system's or of ours, and so not the place of a user's mistake.
bool is_foreign_file(std::string_view path);

/// Without a byte order mark, or the odd spaces that come with code from a web page or a slide.
std::string with_plain_spaces(std::string text);

/// For a source that does not compile: signs and braces for which a compiler's own words would not
/// help.
std::vector<Diagnostic> slips_in(std::string_view text);

/// Errors for what the source uses of CUDA that the simulator does not have.
std::vector<Diagnostic> simulator_lacks(std::string_view text);

/// What a block may have without asking for more.
inline constexpr int kMostSharedBytes = 48 << 10;
Diagnostic too_much_shared_memory(std::size_t bytes);

/// The kernel, followed by the variable that holds its signature.
std::string framed(const DeviceCode& code);

/// From the log of g++, clang, the linker or NVRTC. A failure has at least one error.
/// Each names its file, unless that is kOwnFile.
std::vector<Diagnostic> read_diagnostics(std::string_view log, bool failed);

}  // namespace gridlens
