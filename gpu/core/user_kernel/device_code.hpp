// One kernel of a file, with all that it needs and without the host's code.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "gpu/core/user_kernel/faults.hpp"
#include "gpu/core/user_kernel/kernel_flags.hpp"

namespace gridlens {

struct KernelText {
  std::string text;
  std::string folder;  ///< Where its own headers are.
  u64 edition = 0;     ///< Another one is compiled anew, as its headers may have changed.
  KernelFlags flags{};
  bool operator==(const KernelText&) const = default;
};

struct DeviceCode {
  /// Whether the kernel or what it needs has this word; "threadIdx.y" and its like count as one.
  [[nodiscard]] bool uses(const std::string& word) const { return words.contains(word); }

  /// Its own headers are in it. Every line keeps its number.
  std::string text;
  std::string entry;                    ///< With any template arguments.
  int line = 0;                         ///< Of the kernel; 0 if that is in a header.
  std::vector<std::string> parameters;  ///< Their names.
  std::vector<std::string> kernels;     ///< All that the file has.
  std::set<std::string, std::less<>> words;
  std::vector<Diagnostic> warnings;
};

/// Throws a KernelFault if there is no such kernel, or several to choose from.
DeviceCode device_code(const std::string& text, const std::string& folder,
                       const std::string& entry);

/// The names of the kernels that a source defines.
std::vector<std::string> kernels_in(std::string_view text);

bool has_main(std::string_view text);

/// What an #include names, with its quotes or angle brackets; empty for another directive.
std::string_view included_by(std::string_view directive);

}  // namespace gridlens
