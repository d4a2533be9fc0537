// Works out a kernel's binding from its parameters' types and names, and from what it touches.
#pragma once

#include <functional>

#include "gpu/core/user_kernel/binding.hpp"
#include "gpu/core/user_kernel/device_code.hpp"
#include "gpu/core/user_kernel/footprint.hpp"

namespace gridlens {

/// Makes a launch in which both arrays have room to spare and may be written, and returns the
/// footprints of `in` and `out`, as far as the kernel has come.
using Probe = std::function<std::array<Footprint, 2>(const KernelLaunch&)>;

/// What the flags say is taken as it is. `probe` may be empty. Throws a KernelFault that asks for
/// --bind where something stays open.
Binding infer_binding(const DeviceCode& code, const GridlensSignature& signature,
                      const KernelFlags& flags, const Probe& probe);

}  // namespace gridlens
