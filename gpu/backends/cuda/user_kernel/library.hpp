// NVIDIA's libraries that are opened at run time, so that the program starts without them.
#pragma once

#include <dlfcn.h>

#include <string>

namespace gridlens {

/// Looks where the system does, then in the toolkit that built the program. Throws a GpuError if
/// it is in neither.
void* open_nvidia_library(const std::string& name);

}  // namespace gridlens

/// A function of an opened library, with the type that its header declares. A header's macro may
/// turn the name into that of a later version, such as cuModuleGetGlobal_v2.
#define GRIDLENS_FUNCTION(library, name) \
  reinterpret_cast<decltype(&(name))>(dlsym(library, GRIDLENS_SPELLING(name)))
#define GRIDLENS_SPELLING(name) #name
