// Finds races, and reads of what has not been written.
#pragma once

#include <optional>

#include "gpu/backends/sim/cuda/hooks.hpp"
#include "gpu/backends/sim/engine/launch.hpp"

namespace gridlens::sim {

/// What a thread has done wrong.
struct Finding {
  std::optional<Fault> fault;  ///< Nothing for a warning.
  i64 block = 0;
  std::string text;
  const void* code = nullptr;
};

/// Those that do not stop a launch.
enum class Concern : u8 {
  kBarrier,
  kRace,
  kUninitialised,
  kSameValue,
  kLockstep,
  kEarlyRead,
  kWildCast,
  kReturnedLane
};
using Findings = std::array<std::optional<Finding>, 8>;

/// One core's watch over the block that it runs. Two uses of a byte race if one is a write, and no
/// barrier of their block or their warp lies between.
class Watch {
 public:
  /// `first_block` is the Stamp's number for the launch's block 0. Once `fenced` is set, the kernel
  /// is taken to order its own accesses: by a fence, with an atomic or a volatile to signal with.
  Watch(const Simulation& simulation, u64 first_block, std::atomic<bool>& fenced)
      : simulation_(&simulation), first_block_(first_block), fenced_(&fenced) {}

  void begin_block(i64 block);
  void turn_to(u32 thread) {
    now_ = Stamp::of(first_block_ + static_cast<u64>(block_), tick_, thread);
  }
  void pass_fence() { note_ordering(has_fence_); }
  void pass_block_barrier() { block_barrier_ = ++tick_; }
  void pass_warp_barrier(std::size_t warp) { warp_barriers_.at(warp) = ++tick_; }

  // They come before the access itself.
  void read(const Array& array, std::size_t offset, std::size_t bytes, bool is_volatile,
            const void* code);
  void write(const Array& array, std::size_t offset, std::size_t bytes, bool is_volatile,
             const void* code);
  void atomic(const Array& array, std::size_t offset, std::size_t bytes, hook::Use use,
              const void* code);
  /// Judges the last write, now that its value is there. No other thread may run before this.
  void settle() {
    if (pending_.array != nullptr) settle_write();
  }

  /// Keeps the first of each concern.
  void note(Concern concern, std::optional<Fault> fault, u32 thread, const std::string& deed,
            const void* code);
  [[nodiscard]] const Findings& findings() const { return findings_; }
  [[nodiscard]] i64 writing_threads() const { return writing_threads_; }

 private:
  struct Use {
    const Array* array = nullptr;
    std::size_t offset = 0, bytes = 0;
    Stamp stamp;
    const void* code = nullptr;
    bool writes = false;
    Stamp rival{};
    bool rival_wrote = false;
  };

  [[nodiscard]] bool is_ordered(Stamp earlier, const Array& array) const;
  [[nodiscard]] bool has(Concern concern) const {
    return findings_.at(static_cast<std::size_t>(concern)).has_value();
  }
  void note_ordering(bool& part) {
    if (!std::exchange(part, true) && has_fence_ && has_signal_) *fenced_ = true;
  }
  void require_written(const Use& use);
  void find_rival_of_write(Use& use) const;
  void settle_write();
  void note_race(const Use& use);
  void note_same_value(const Use& use);
  [[nodiscard]] std::string name_of(Stamp stamp) const;

  const Simulation* simulation_;
  u64 first_block_;
  std::atomic<bool>* fenced_;
  bool has_fence_ = false, has_signal_ = false;
  i64 block_ = 0;
  u32 tick_ = 0;
  u32 block_barrier_ = 0;  ///< The tick of the last one.
  std::array<u32, kMaxBlockThreads / kWarpSize> warp_barriers_{};
  Stamp now_;
  Use pending_;
  std::array<u8, 16> overwritten_{};
  Stamp last_writer_;
  i64 writing_threads_ = 0;
  Findings findings_;
};

}  // namespace gridlens::sim
