// Counts a kernel's floating-point arithmetic, from the code that the host's compiler has made.
#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>

namespace gridlens::sim {

/// From what `objdump -d --no-show-raw-insn` prints: the operations of each basic block that has
/// any, by the address to which the block's call of the simulator returns.
std::unordered_map<std::uintptr_t, int> operations_by_block(std::string_view listing);

}  // namespace gridlens::sim
