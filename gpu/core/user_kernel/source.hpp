// What both compilers are given, and what is made of their answers.
#pragma once

#include "gpu/core/user_kernel/host.hpp"

namespace gridlens {

/// What both compilers are told that the source is called.
inline constexpr std::string_view kOwnFile = "your-kernel.cu";

/// Both compilers find these, and find them empty: what a kernel needs of them is there already.
inline constexpr std::array kEmptyHeaders{
    "cuda.h",   "cuda_runtime.h", "cuda_runtime_api.h", "device_launch_parameters.h",
    "assert.h", "cassert",        "vector_types.h",     "vector_functions.h",
    "math.h",   "cmath",          "stdint.h",           "cstdint",
    "stdio.h",  "cstdio",         "stdlib.h",           "cstdlib",
    "stddef.h", "cstddef",        "limits.h",           "climits",
    "float.h",  "cfloat",         "string.h",           "cstring"};

/// Without a byte order mark, or the odd spaces that come with code from a web page or a slide.
std::string with_plain_spaces(std::string text);

/// What a compiler would take, and a launch cannot give.
std::vector<Diagnostic> refusals(std::string_view text);

/// For a source that does not compile: mistakes for which a compiler's own words would not help.
std::vector<Diagnostic> screen_source(std::string_view text);

/// Errors for what the source uses of CUDA that the simulator does not have.
std::vector<Diagnostic> simulator_lacks(std::string_view text);

inline constexpr int kMostSharedBytes = 48 << 10;
Diagnostic too_much_shared_memory(std::size_t bytes);

/// The source between the lab's few standard names and a check of its signature.
std::string framed(std::string_view text);

/// From the log of g++, clang or NVRTC on such a source. A failure has at least one error.
std::vector<Diagnostic> read_diagnostics(std::string_view log, bool failed);

/// The line of the user's source in what addr2line has printed, or 0.
int line_in(std::string_view places);

}  // namespace gridlens
