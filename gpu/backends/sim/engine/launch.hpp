// The simulator: it runs a grid of CUDA threads on the CPU's cores, and watches what they touch.
#pragma once

#include <functional>

#include "gpu/analysis/stage_recorder.hpp"
#include "gpu/backends/sim/engine/memory.hpp"
#include "gpu/core/user_kernel/footprint.hpp"
#include "gpu/core/user_kernel/host.hpp"

namespace gridlens::sim {

class Module;

struct Simulation {
  /// Which blocks are run.
  enum class Blocks : u8 {
    kAll,
    kSample,  ///< The first, and a seeded choice of as many others as are quickly traced.
    kOne,
  };

  Dim3 grid, block;
  int shared_bytes = 0;
  void (*run_thread)(const void* closure) = nullptr;
  Extent closure{};

  /// For a kernel that reports its accesses: its code, and what it may use.
  const Module* module = nullptr;
  const Memory* memory = nullptr;
  std::string file{};  ///< Of the kernel, whose lines the traffic has.
  /// Called, on one core at a time, before an array of the memory is first used.
  std::function<void(Array&)> on_first_use{};
  Size domain{};                ///< See KernelLaunch.
  bool in_program = false;      ///< Whether the user's own code has chosen the launch.
  bool watches = true;          ///< For races, and for reads of what is not written.
  float seconds_per_block = 0;  ///< 0 for no limit.

  Blocks blocks = Blocks::kAll;
  i64 only_block = 0;
  bool traces = false;  ///< A sample of the blocks.
  /// With kOne: gets each access of that warp.
  std::function<void(const Access&)> visit{};
  int visited_warp = 0;
  bool only_visited_warp = false;     ///< The block's others are not run.
  StageRecorder* recorder = nullptr;  ///< With kOne: is told all that the block does.

  std::function<bool()> cancelled{};
  std::atomic<i64>* blocks_done = nullptr;
};

struct Outcome {
  /// The array must have a shadow. Only so many of its first elements are looked at.
  [[nodiscard]] Footprint footprint(const Simulation& simulation, const Array& array,
                                    i64 most_elements) const;

  std::optional<Diagnostic> fault;   ///< It has ended the launch.
  std::vector<Diagnostic> findings;  ///< The first of each kind. An error has its Fault.
  Traffic traffic;
  std::string printed;
  i64 writing_threads = 0;      ///< Of global memory.
  int static_shared_bytes = 0;  ///< Of the arrays that it has used.
  u64 first_block = 0;          ///< As a Stamp counts them.
};

Outcome simulate(const Simulation& simulation);

/// Makes a signal in a kernel that launch's fault. One in other code goes to `otherwise`.
void catch_crashes(void (*otherwise)(int signal, std::uintptr_t address));

}  // namespace gridlens::sim
