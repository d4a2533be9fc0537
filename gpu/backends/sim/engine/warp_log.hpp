// Puts the accesses of a warp's lanes, which the simulator runs one after another, back into the
// requests that a GPU makes of them.
//
// Each lane notes every basic block that it enters. Of the lanes' next entries, the one in the
// deepest call and at the lowest address goes first, with all lanes that share it. The compiler
// keeps the source's order, so lanes that a branch has parted meet again where it ends.
#pragma once

#include <functional>

#include "gpu/analysis/trace.hpp"
#include "gpu/backends/sim/engine/memory.hpp"

namespace gridlens::sim {

/// A place in a kernel's code, in one call.
struct Position {
  /// Lanes at the least one run first.
  [[nodiscard]] u64 rank() const {
    constexpr int kAddressBits = 44;
    return (u64{stack_left} << kAddressBits) |
           (reinterpret_cast<std::uintptr_t>(code) & ((u64{1} << kAddressBits) - 1));
  }

  const void* code = nullptr;
  u32 stack_left = 0;
};

class WarpLog {
 public:
  /// The access's site has no line yet.
  using Visit = std::function<void(Access& access, const void* code)>;

  void enter(std::size_t lane, Position position) { lanes_[lane].push_back({position.rank()}); }
  void touch(std::size_t lane, Position position, const Array& array, i64 offset, int bytes,
             Direction direction);
  /// Whether the lane must wait for `merge`.
  [[nodiscard]] bool full(std::size_t lane) const { return lanes_[lane].size() >= 2048; }

  /// Goes on until a lane of the mask, which has more to come, has no entry left. Returns the
  /// entries that it has taken.
  i64 merge(u32 unfinished, const Visit& visit);

 private:
  struct Entry {
    u64 rank = 0;
    const void* code = nullptr;  ///< Null but for an access.
    const Array* array = nullptr;
    i64 offset = 0;
    int bytes = 0;
    Direction direction = Direction::kRead;
  };

  std::array<std::vector<Entry>, kWarpSize> lanes_;
};

}  // namespace gridlens::sim
