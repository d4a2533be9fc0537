// The arrays that a simulated kernel may use.
#pragma once

#include <map>
#include <memory>

#include "gpu/backends/sim/engine/shadow.hpp"
#include "gpu/core/user_kernel/faults.hpp"
#include "gpu/core/user_kernel/signature.hpp"

namespace gridlens::sim {

struct Array {
  enum class Kind : u8 { kGlobal, kShared, kConstant };

  /// As the parameter of a kernel that points to it.
  void describe(const std::string& name, const GridlensType& type);

  /// Whether those bytes are as they began. GCC reports no write for a recursive call's struct.
  [[nodiscard]] bool is_blank(std::size_t offset, std::size_t count) const;
  [[nodiscard]] u8* data() const { return std::bit_cast<u8*>(extent.first); }
  [[nodiscard]] std::span<u8> bytes() const { return {data(), extent.bytes}; }
  [[nodiscard]] i64 offset_of(std::uintptr_t address) const {
    return static_cast<i64>(address - extent.first);
  }

  Extent extent;
  ArrayLabel label{};
  Kind kind = Kind::kGlobal;
  bool read_only = false;
  bool freed = false;
  /// The size of its elements if they are aligned vectors, whose members a GPU moves at once.
  int vector_bytes = 0;
  std::unique_ptr<Shadow> shadow{};  ///< Without one, only its bounds are checked.
  Pages pages{};                     ///< Its memory with the margins, unless that is another's.
};

class Memory {
 public:
  /// Zeros, amid so many addresses that are nobody's that no int index reaches another array.
  Array& allocate(ArrayLabel label);
  Array& adopt(Extent extent, ArrayLabel label, Array::Kind kind);
  void remove(const Array& array);

  /// The array that has the address, or that has it in its margins; else null.
  [[nodiscard]] Array* near(std::uintptr_t address) const;

 private:
  std::map<std::uintptr_t, std::unique_ptr<Array>> by_end_;  ///< Of its margin.
};

/// What memory holds until it is written: each float is a NaN, and no byte is black or white.
void fill_with_unset(std::span<u8> bytes);

}  // namespace gridlens::sim
