#include "gpu/backends/sim/compiler/operations.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "gpu/core/support/parse.hpp"

namespace gridlens::sim {
namespace {

/// Of x86-64 and of AArch64. Nothing is vectorised at -O1.
int operations_of(std::string_view mnemonic) {
  constexpr std::array<std::string_view, 4> kFused{"fmadd", "fmsub", "fnmadd", "fnmsub"};
  constexpr std::array<std::string_view, 16> kSingle{
      "addss",  "addsd",  "subss", "subsd", "mulss", "mulsd", "divss", "divsd",
      "sqrtss", "sqrtsd", "fadd",  "fsub",  "fmul",  "fnmul", "fdiv",  "fsqrt"};
  if (mnemonic.starts_with('v')) mnemonic.remove_prefix(1);
  const bool fused = std::ranges::any_of(
      kFused, [&](std::string_view start) { return mnemonic.starts_with(start); });
  return fused ? 2 : static_cast<int>(std::ranges::count(kSingle, mnemonic));
}

}  // namespace

std::unordered_map<std::uintptr_t, int> operations_by_block(std::string_view listing) {
  std::unordered_map<std::uintptr_t, int> blocks;
  std::uintptr_t block = 0;
  bool after_call = false;
  for (const std::string_view line : split(listing, "\n")) {
    std::uintptr_t address = 0;
    const char* const end = std::from_chars(line.begin(), line.end(), address, 16).ptr;
    if (end == line.end() || *end != ':') {  // A function begins.
      block = 0;
      continue;
    }
    if (after_call) block = address;
    const std::string_view instruction = trimmed({end + 1, line.end()});
    after_call = instruction.find("<__sanitizer_cov_trace_pc") != std::string_view::npos;
    const int count = operations_of(instruction.substr(0, instruction.find_first_of(" \t")));
    if (count > 0 && block != 0) blocks[block] += count;
  }
  return blocks;
}

}  // namespace gridlens::sim
