// Compiled CUDA, loaded into the simulator.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "gpu/backends/sim/engine/pages.hpp"

struct Dwarf;

namespace gridlens::sim {

struct Symbol {
  std::string name;  ///< Without its namespace or function.
  Extent extent;
};

class Module {
 public:
  /// Loads a shared library that has line numbers. Throws an Error if it lacks a symbol.
  /// With its disassembly, its operations can be counted.
  explicit Module(std::string_view library, std::string_view listing = {});
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;
  ~Module();

  /// Of a function or variable with a C name; null if there is none.
  [[nodiscard]] void* address_of(std::string_view name) const;
  template <class Function>
  [[nodiscard]] Function* function(std::string_view name) const {
    return reinterpret_cast<Function*>(address_of(name));
  }

  /// Its variables outside functions, and those inside that are static.
  [[nodiscard]] const std::vector<Symbol>& globals() const { return globals_; }
  [[nodiscard]] const std::vector<Symbol>& statics() const { return statics_; }
  /// Its __shared__ variables, of which each of the host's threads has a set once it has used them.
  [[nodiscard]] std::vector<Symbol> shared_variables() const;
  [[nodiscard]] std::size_t shared_bytes() const;
  /// Whether it is in the module's strings and constant tables.
  [[nodiscard]] bool is_constant(std::uintptr_t address) const;

  [[nodiscard]] bool counts_operations() const { return counts_operations_; }
  /// The floating-point ones of the basic block whose call of the simulator returns to this
  /// address.
  [[nodiscard]] int operations_at(const void* code) const;

  /// The user's file and line of the call that returns to this address; empty and 0 if it has none.
  [[nodiscard]] std::pair<std::string, int> place_of(const void* code) const;
  /// The same in one file, through any functions that were inlined there.
  [[nodiscard]] int line_in(std::string_view file, const void* code) const;

 private:
  void read_symbols();
  /// The innermost first.
  [[nodiscard]] std::vector<std::pair<std::string, int>> places_of(const void* code) const;

  int file_;
  void* library_ = nullptr;
  std::uintptr_t base_ = 0;
  Dwarf* dwarf_ = nullptr;
  mutable std::mutex dwarf_mutex_;
  std::vector<Symbol> all_, globals_, statics_, shared_;
  std::vector<Extent> constant_;
  bool counts_operations_;
  std::unordered_map<std::uintptr_t, int> operations_;
};

}  // namespace gridlens::sim
