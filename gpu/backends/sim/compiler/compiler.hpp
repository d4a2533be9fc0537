// Builds a user's CUDA for the simulator, with the host's C++ compiler.
#pragma once

#include "gpu/backends/sim/compiler/module.hpp"
#include "gpu/backends/sim/compiler/translate.hpp"
#include "gpu/backends/sim/engine/memory.hpp"
#include "gpu/core/user_kernel/device_code.hpp"

namespace gridlens::sim {

struct ProgramSources {
  std::vector<std::string> files;  ///< CUDA, C++ or C, by their endings.
  std::vector<std::string> include_folders{}, definitions{}, library_folders{}, libraries{};
  std::string standard = "c++17";
};

struct Compiled {
  /// Gives the memory the __device__, __constant__ and static variables of the loaded library.
  void add_variables(const Module& module, Memory& memory) const;

  std::vector<Diagnostic> diagnostics;
  std::string library;  ///< Its bytes; empty if there are errors.
  std::string listing;  ///< A kernel's disassembly, where objdump is installed.
  DeviceVariables variables;
};

/// What a compiled kernel exports, as `void(void** arguments)`, to prepare a launch.
inline constexpr const char* kPrepareSymbol = "gridlens_prepare_entry";

// Both throw an Error if there is no compiler.
Compiled compile_kernel(const DeviceCode& code);
Compiled compile_program(const ProgramSources& sources);

}  // namespace gridlens::sim
