// The files that are built into the program, by their paths from the project's root.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

namespace gridlens {

struct Embedded {
  std::string_view name;
  std::string_view bytes;
};

/// Those of a folder are in the order of their names.
std::span<const Embedded> embedded_files();

/// Empty if there is no such file.
inline std::string_view embedded(std::string_view name) {
  const auto files = embedded_files();
  const auto found = std::ranges::find(files, name, &Embedded::name);
  return found == files.end() ? std::string_view() : found->bytes;
}

/// A line of a text, counted from 1, without its indent.
inline std::string_view line_of(std::string_view text, int number) {
  if (number < 1) return {};
  while (--number > 0) text.remove_prefix(text.find('\n') + 1);
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find('\n'));
}

}  // namespace gridlens
