// What a user can say of a kernel, by flags, in the Lab, or in a line of its file.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "gpu/core/user_kernel/array_task.hpp"

namespace gridlens {

struct KernelFlags {
  /// Those of the source's `// gridlens:` lines. Throws a KernelFault for a wrong one.
  static KernelFlags in(std::string_view source);
  /// With what these leave open taken from `others`.
  [[nodiscard]] KernelFlags over(const KernelFlags& others) const;
  /// As on a command line.
  [[nodiscard]] std::vector<std::string> words() const;
  /// As in a file, without the line's end.
  [[nodiscard]] std::string line() const;

  std::string entry{};
  std::string bind{};
  std::optional<Size> grid{};
  std::optional<Size> covers{};
  std::optional<int> shared_bytes{};
  std::optional<Size> block{};
  /// Lets a GPU run what neither bounds checks nor the simulator have seen. No file can set it.
  bool unguarded = false;
  std::optional<ArrayTask> array{};
  bool operator==(const KernelFlags&) const = default;
};

struct KernelFlag {
  const char* name;
  const char* value_name;
  const char* help;
  /// Throws a UsageError.
  void (*set)(KernelFlags& flags, const std::string& value);
  void (*clear)(KernelFlags& flags);
};

/// All but --block, which the built-in kernels have too.
std::span<const KernelFlag> kernel_flags();

}  // namespace gridlens
