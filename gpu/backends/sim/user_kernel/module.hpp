// A user's kernel, as the host's compiler builds it for the simulator.
#pragma once

#include <memory>

#include "gpu/backends/sim/user_kernel/hooks.hpp"
#include "gpu/core/user_kernel/host.hpp"

namespace gridlens::sim {

/// A range of addresses.
struct Extent {
  std::uintptr_t first = 0;
  std::size_t bytes = 0;

  static Extent of(const void* start, std::size_t length) {
    return {reinterpret_cast<std::uintptr_t>(start), length};
  }
  [[nodiscard]] bool holds(std::uintptr_t address, std::size_t length) const {
    return address - first < bytes && length <= bytes - (address - first);
  }
};

class Module {
 public:
  /// Null if the build has errors. Throws an Error if there is no compiler.
  static std::unique_ptr<Module> compile(const KernelText& source, KernelBuild& build);

  /// Loads a shared library, whose file may then be deleted.
  explicit Module(const std::string& path);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module();

  [[nodiscard]] const GridlensModule& entry() const { return *entry_; }
  /// Its constants and its __device__ variables.
  [[nodiscard]] Extent statics() const { return Extent::of(base_, static_bytes_); }
  [[nodiscard]] const u8* base() const { return base_; }
  /// Its __shared__ variables, of which each of the host's threads has a set once it has used them.
  [[nodiscard]] void* shared() const;
  [[nodiscard]] std::size_t shared_bytes() const { return shared_bytes_; }
  /// The line of the call that returns to this address, or 0.
  [[nodiscard]] int line_of(const void* code) const;

 private:
  void* library_;
  int file_ = -1;
  const GridlensModule* entry_ = nullptr;
  const u8* base_ = nullptr;
  std::size_t static_bytes_ = 0;
  std::size_t shared_bytes_ = 0;
};

}  // namespace gridlens::sim
