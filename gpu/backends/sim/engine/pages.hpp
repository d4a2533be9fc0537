#pragma once

#include <sys/mman.h>

#include <bit>
#include <cstdint>
#include <memory>

#include "gpu/core/support/error.hpp"

namespace gridlens::sim {

/// A range of addresses.
struct Extent {
  static Extent of(const void* start, std::size_t length) {
    return {reinterpret_cast<std::uintptr_t>(start), length};
  }
  [[nodiscard]] bool holds(std::uintptr_t address, std::size_t length) const {
    return address - first < bytes && length <= bytes - (address - first);
  }
  [[nodiscard]] std::uintptr_t end() const { return first + bytes; }

  std::uintptr_t first = 0;
  std::size_t bytes = 0;
};

/// Zeros, which take up memory only where they are written.
class Pages {
 public:
  Pages() = default;
  explicit Pages(std::size_t bytes, int protection = PROT_READ | PROT_WRITE) {
    void* const start =
        mmap(nullptr, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) throw Error("the simulator has run out of addresses (see ulimit -v)");
    start_ = {start, Unmapper{bytes}};
  }

  template <class T>
  [[nodiscard]] T* as() const {
    return static_cast<T*>(start_.get());
  }
  [[nodiscard]] Extent extent() const {
    return Extent::of(start_.get(), start_.get_deleter().bytes);
  }

 private:
  struct Unmapper {
    void operator()(void* start) const { munmap(start, bytes); }
    std::size_t bytes;
  };
  std::unique_ptr<void, Unmapper> start_{nullptr, Unmapper{0}};
};

}  // namespace gridlens::sim
