// How many blocks an SM holds at once, and which of its resources decides that.
#pragma once

#include <array>

#include "gpu/core/gpus.hpp"
#include "gpu/core/pixels/view.hpp"

namespace gridlens {

enum class Resource : u8 { kThreads, kBlocks, kRegisters, kSharedMemory };
inline constexpr std::array kResourceNames{"threads", "blocks", "registers", "shared_memory"};
inline constexpr std::array kResourceTitles{"threads", "block slots", "registers", "shared memory"};

struct BlockNeeds {
  int threads = 0;
  int registers = 0;  ///< For each thread.
  int shared_bytes = 0;
};

struct Occupancy {
  static constexpr int kUnlimited = 1 << 30;

  std::array<int, kResourceNames.size()> limits{};  ///< The blocks that each resource has room for.
  int blocks = 0;
  Resource limited_by = Resource::kThreads;  ///< The first, where several are as tight.
  double percent = 0;
};

/// By the hardware's rules, which hand out whole warps, and registers and shared memory in units.
Occupancy hardware_occupancy(const GpuModel& gpu, const BlockNeeds& needs);

/// By the textbook's rule, which divides each resource by what a block needs.
Occupancy textbook_occupancy(const GpuModel& gpu, const BlockNeeds& needs);

}  // namespace gridlens
