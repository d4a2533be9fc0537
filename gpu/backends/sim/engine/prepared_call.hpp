#pragma once

#include "gpu/backends/sim/cuda/hooks.hpp"
#include "gpu/backends/sim/engine/launch.hpp"

namespace gridlens::sim {

/// A kernel that compiled code has called, with a copy of its arguments.
struct PreparedCall {
  /// The last on this thread. It has no `run_thread` if there is none.
  static PreparedCall take();

  /// It points into this.
  [[nodiscard]] Simulation simulation(Dim3 grid, Dim3 block, int shared_bytes) const;

  struct Argument {
    std::string name;
    GridlensType type;
    u64 bits;  ///< Its first bytes.
  };
  std::string name, file;
  std::vector<Argument> arguments;
  void (*run_thread)(const void*) = nullptr;
  std::vector<std::max_align_t> closure;
};

}  // namespace gridlens::sim
