// From preprocessed CUDA to C++ for the simulator.
//
// A kernel becomes a function that hands its body and its arguments to the simulator, and
// `kernel<<<grid, block>>>(arguments)` becomes `kernel(arguments), launch(grid, block)`. The
// compiler thus still chooses among overloads, deduces templates and converts the arguments.
#pragma once

#include <set>
#include <string>

namespace gridlens::sim {

/// The names of the variables that are not the host's.
struct DeviceVariables {
  std::set<std::string> global, constant;
  bool has_statics = false;  ///< Whether a function for the device has a static variable.
};

/// Every line keeps its number.
std::string translate(std::string_view preprocessed, DeviceVariables& variables);

}  // namespace gridlens::sim
