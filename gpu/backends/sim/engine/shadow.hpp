// What is known of each byte of an array: whether it has been written, and who last used it.
#pragma once

#include <atomic>
#include <span>

#include "gpu/backends/sim/engine/pages.hpp"
#include "gpu/core/pixels/view.hpp"

namespace gridlens::sim {

/// Who has used a byte, and when.
struct Stamp {
  static constexpr u32 kMostBlocks = (1U << 31) - 1;
  static constexpr u32 kMostTicks = (1U << 21) - 1;

  /// Counts the blocks of all launches, from 1.
  [[nodiscard]] u64 block() const { return bits >> 33; }
  /// Counts the barriers of that block and of its warps.
  [[nodiscard]] u32 tick() const { return (bits >> 12) & kMostTicks; }
  [[nodiscard]] u32 thread() const { return (bits >> 2) & 1023; }
  [[nodiscard]] bool is_atomic() const { return (bits & kAtomic) != 0; }
  [[nodiscard]] bool is_volatile() const { return (bits & kVolatile) != 0; }

  static Stamp of(u64 block, u32 tick, u32 thread) {
    return {(block << 33) | (u64{std::min(tick, kMostTicks)} << 12) | (thread << 2)};
  }
  static constexpr u64 kAtomic = 1, kVolatile = 2;

  u64 bits = 0;
};

/// A word has one cell until a part of it is used, and then one for each byte. Cores share it
/// without locks, at the risk of missing a race that is made in the very same nanoseconds.
class Shadow {
 public:
  explicit Shadow(std::size_t bytes)
      : bytes_(bytes),
        words_((bytes / 4) + 1),
        marks_(bytes + words_),
        writers_(4 * words_ * sizeof(u64)),
        readers_(4 * words_ * sizeof(u64)) {}

  /// 1 for each byte that has been written.
  [[nodiscard]] std::span<u8> written() const { return {marks_.as<u8>(), bytes_}; }

  [[nodiscard]] Stamp writer(std::size_t cell) const { return load(writers_, cell); }
  [[nodiscard]] Stamp reader(std::size_t cell) const { return load(readers_, cell); }
  void set_writer(std::size_t cell, Stamp stamp) const { store(writers_, cell, stamp); }
  void set_reader(std::size_t cell, Stamp stamp) const { store(readers_, cell, stamp); }

  [[nodiscard]] std::size_t cell_at(std::size_t offset) const {
    return (offset / 4) + (is_split(offset / 4) != 0 ? offset % 4 * words_ : 0);
  }

  template <class Visit>
  void for_each_cell(std::size_t offset, std::size_t bytes, Visit visit) const {
    const bool whole_words = (offset | bytes) % 4 == 0;
    for (const std::size_t end = offset + bytes; offset < end;) {
      const std::size_t word = offset / 4;
      const bool was_split = is_split(word) != 0;
      if (whole_words && !was_split) {
        visit(word);
        offset += 4;
        continue;
      }
      if (!was_split) split(word);
      visit(word + (offset++ % 4 * words_));
    }
  }

 private:
  static Stamp load(const Pages& stamps, std::size_t cell) {
    return {std::atomic_ref(stamps.as<u64>()[cell]).load(std::memory_order_relaxed)};
  }
  static void store(const Pages& stamps, std::size_t cell, Stamp stamp) {
    std::atomic_ref(stamps.as<u64>()[cell]).store(stamp.bits, std::memory_order_relaxed);
  }

  [[nodiscard]] u8& is_split(std::size_t word) const { return marks_.as<u8>()[bytes_ + word]; }

  void split(std::size_t word) const {
    const Stamp written = writer(word);
    const Stamp read = reader(word);
    // Had another core split it, those stamps might be of its first byte alone.
    if (std::atomic_ref(is_split(word)).exchange(1) != 0) return;
    for (std::size_t cell = word + words_; cell < 4 * words_; cell += words_) {
      if (written.bits != 0) set_writer(cell, written);
      if (read.bits != 0) set_reader(cell, read);
    }
  }

  std::size_t bytes_, words_;
  Pages marks_, writers_, readers_;
};

}  // namespace gridlens::sim
