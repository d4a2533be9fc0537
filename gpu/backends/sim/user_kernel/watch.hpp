// Judges each access of a user's kernel.
#pragma once

#include <optional>

#include "gpu/backends/sim/user_kernel/module.hpp"

namespace gridlens::sim {

/// A copy of a picture amid addresses that are nobody's, so many that no int index reaches another.
class LoneArray {
 public:
  explicit LoneArray(Size size);
  LoneArray(const LoneArray&) = delete;
  LoneArray& operator=(const LoneArray&) = delete;
  ~LoneArray();

  [[nodiscard]] Rgba* data() const { return data_; }
  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] Extent extent() const { return extent_; }
  /// What an access that is out of its bounds has done, if the address came from this array.
  [[nodiscard]] std::optional<std::string> blame(const char* verb, const char* name,
                                                 std::uintptr_t address) const;

 private:
  Size size_;
  void* reserved_;
  Rgba* data_ = nullptr;
  Extent extent_;
};

/// Finds two threads that use a byte with no barrier between, one to write it and
/// one to read it; or three that write it, and not all the same.
class RaceWatch {
 public:
  struct Rival {
    int thread;
    bool wrote;
  };

  explicit RaceWatch(std::size_t bytes) : uses_(bytes) {}
  /// At a barrier, and for a new block.
  void synchronise() { ++epoch_; }
  std::optional<Rival> read(std::size_t offset, std::size_t bytes, int thread);
  /// `old` is what is about to be overwritten.
  std::optional<Rival> write(std::size_t offset, std::span<const u8> old, int thread);

 private:
  struct Use {
    u32 written_in = 0;
    u32 read_in = 0;
    int writer = 0;
    int reader = 0;
    std::optional<u8> rivals_value;  ///< What an earlier writer of this epoch left.
  };
  std::vector<Use> uses_;
  u32 epoch_ = 1;
};

}  // namespace gridlens::sim
