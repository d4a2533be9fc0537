// Puts a bounds check before each load and store of a kernel's PTX.
//
// A GPU faults only far outside an allocation and names no thread, and such a fault can hang OpenGL
// in every process on the card. So a thread that strays notes it, and ends.
#pragma once

#include <limits>
#include <string>
#include <vector>

#include "gpu/core/user_kernel/host.hpp"

namespace gridlens {

/// The guarded kernel's two variables.
inline constexpr const char* kBoundsSymbol = "gridlens_bounds";
struct Bounds {
  u64 in, in_bytes, out, out_bytes;
  u64 scratch = 0, scratch_bytes = 0;  ///< The input again, if it may be written.
};

/// A launch leaves the first thread that strays. If that is there already, it adds the rest.
inline constexpr const char* kStraySymbol = "gridlens_stray";
struct Stray {
  static constexpr u64 kNone = std::numeric_limits<u64>::max();

  u64 thread = kNone;  ///< The block's number × 1024, plus the thread's in the block.
  u64 site = kNone;
  u64 address = 0;
};

enum class PtxSpace : u8 { kGeneric, kGlobal, kShared, kLocal, kConstant };

struct AccessSite {
  int line = 0;  ///< Of the user's source; 0 if it is not known.
  PtxSpace space = PtxSpace::kGeneric;
  bool writes = false;
  u64 bytes = 0;
  /// In place of an access: what a thread does at a trap, which takes a GPU seconds to report.
  const char* crash = nullptr;
};

struct GuardedPtx {
  std::string text;
  std::vector<AccessSite> sites;
  /// False if it has an access that is not checked, or a call that might recurse.
  bool complete = true;
};

GuardedPtx with_guards(std::string_view ptx);

/// An address within so many bytes of a picture is taken for an index into it, so nothing else may
/// lie there.
inline constexpr std::size_t kStrayReach = 8 << 20;

KernelFault fault_of(const Stray& stray, std::span<const AccessSite> sites, const Bounds& bounds,
                     const KernelLaunch& launch);

}  // namespace gridlens
