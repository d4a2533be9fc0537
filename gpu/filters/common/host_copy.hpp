#pragma once

#include <bit>
#include <type_traits>
#include <vector>

#include "gpu/core/pixels/view.hpp"

namespace gridlens {

/// What the host copies to the device before it launches a teaching kernel.
struct HostCopy {
  /// As cudaMemcpy.
  template <class Number>
  void to_global(Number* array, const std::vector<Number>& numbers) {
    to = array;
    floats = std::is_floating_point_v<Number>;
    for (const Number number : numbers) words.push_back(std::bit_cast<u32>(number));
  }
  /// As cudaMemcpyToSymbol.
  void to_constant(float* symbol, const std::vector<float>& numbers) {
    to_global(symbol, numbers);
    constant = true;
  }

  [[nodiscard]] std::size_t bytes() const { return words.size() * sizeof(u32); }

  void* to = nullptr;
  bool constant = false;
  bool floats = false;
  std::vector<u32> words;  ///< None, for most kernels.
};

}  // namespace gridlens
