#pragma once

#include <deque>
#include <set>

#include "gpu/backends/sim/engine/memory.hpp"

namespace gridlens::sim {

/// A program's allocations. Those of cudaMalloc cannot be touched unless they are open, so the
/// host's code gets a signal for it. A wrong call throws a KernelFault.
class DeviceMemory {
 public:
  /// Null if there is no room.
  void* allocate(std::size_t bytes, bool for_host_too);
  /// Returns whether it is an allocation.
  bool release(void* address);
  /// `kind` is a cudaMemcpyKind, and `room` the most that is known to fit.
  void copy(void* to, const void* from, std::size_t bytes, int kind, std::size_t room);
  void fill(void* address, int value, std::size_t bytes);

  void open(const Array& array);
  void close_all();

  [[nodiscard]] Memory& arrays() { return memory_; }

 private:
  /// Null for the host's own memory.
  Array* opened(const void* address, std::size_t bytes, const char* side);
  void require_side(const Array* array, bool on_device, const char* side, const char* kind) const;

  Memory memory_;
  std::set<const Array*> for_host_too_;
  std::vector<const Array*> open_;
  std::deque<const Array*> freed_;  ///< The latest, whose addresses stay nobody's.
  std::size_t allocated_ = 0;
};

}  // namespace gridlens::sim
