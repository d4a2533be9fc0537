// Runs a whole CUDA program in this process, with the simulator as its GPU.
#pragma once

#include <functional>

#include "gpu/analysis/program.hpp"
#include "gpu/backends/sim/compiler/compiler.hpp"

namespace gridlens::sim {

struct ProgramOptions {
  std::vector<std::string> arguments;  ///< Its own name first.
  float seconds_per_block = 0;
  bool traces = false;
  i64 bytes_to_keep = 0;  ///< Of all launches' buffers together.

  std::function<void(ProgramLaunch)> on_launch{};
  /// Once for each kind and line. An error has its Fault.
  std::function<void(const Diagnostic&)> on_finding{};
  /// The last thing that is called, with the status that the process then ends with.
  std::function<void(int)> on_end{};
};

/// Ends the process: with 1 after a fault, and otherwise with the program's own status. A fault
/// that a GPU would let pass, such as a race, lets the program go on.
[[noreturn]] void run_program(const Compiled& compiled, ProgramOptions options);

}  // namespace gridlens::sim
