#include "app/documents/nesting.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "gpu/core/support/error.hpp"

namespace gridlens {
namespace {

/// The place of the last character of the string that begins at `at`.
std::size_t end_of_string(std::string_view text, std::size_t at) {
  const char quote = text[at];
  const bool multiline = text.substr(at).starts_with(std::string(3, quote));
  for (at += multiline ? 3 : 1; at < text.size(); ++at) {
    if (text[at] == '\\' && quote == '"') {
      ++at;
    } else if (!multiline && (text[at] == quote || text[at] == '\n')) {
      break;
    } else if (text.substr(at).starts_with(std::string(3, quote))) {
      return std::min(text.find_first_not_of(quote, at), text.size()) - 1;
    }
  }
  return at;
}

/// The place of the last character of the string or comment that begins at `at`; else `at`.
std::size_t past_text(std::string_view text, std::size_t at) {
  if (text[at] == '"' || text[at] == '\'') return end_of_string(text, at);
  return text[at] == '#' ? std::min(text.find('\n', at), text.size()) - 1 : at;
}

[[noreturn]] void refuse(std::string_view text_before, std::string_view cause) {
  throw Error(fmt::format("line {}: {}", 1 + std::ranges::count(text_before, '\n'), cause));
}

}  // namespace

void require_modest_shape(std::string_view text) {
  std::vector<int> keys{0};  // For each bracket that is open.
  int dots = 0;              // Each in a TOML key opens a table.
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    at = past_text(text, at);
    if (letter == '.') ++dots;
    if (letter == ',' || letter == '=' || letter == '\n') dots = 0;
    if (letter == ':') ++keys.back();
    if (letter == '=' || (letter == '[' && keys.size() == 1)) ++keys.front();
    if (std::max(keys.front(), keys.back()) > kMostKeys) {
      refuse(text.substr(0, at), "it is past the limit of 1,000 keys");
    }
    if (letter == '[' || letter == '{') keys.push_back(0);
    if ((letter == ']' || letter == '}') && keys.size() > 1) keys.pop_back();
    if (std::ssize(keys) - 1 + dots > kMostNesting) {
      refuse(text.substr(0, at),
             fmt::format("it is nested past the limit of {} levels", kMostNesting));
    }
  }
}

}  // namespace gridlens
