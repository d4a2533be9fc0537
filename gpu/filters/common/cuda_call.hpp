#pragma once

#include <array>
#include <cstring>
#include <type_traits>

#include "gpu/filters/list.hpp"

namespace gridlens {

/// A kernel with its arguments. The back end launches it, in the shape that the pass has.
class CudaCall {
 public:
  template <class... Parameters>
  explicit CudaCall(void (*kernel)(Parameters...), std::type_identity_t<Parameters>... arguments)
      : function_(reinterpret_cast<const void*>(kernel)) {
    static_assert(sizeof...(Parameters) <= kMostArguments &&
                  ((sizeof(Parameters) <= sizeof(Argument)) && ...));
    std::size_t index = 0;
    (std::memcpy(&arguments_[index++], static_cast<const void*>(&arguments), sizeof(Parameters)),
     ...);
  }

  [[nodiscard]] const void* function() const { return function_; }

  /// As cudaLaunchKernel takes them.
  [[nodiscard]] auto addresses() {
    std::array<void*, kMostArguments> all{};
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = &arguments_[i];
    return all;
  }

 private:
  static constexpr std::size_t kMostArguments = 8;
  struct alignas(16) Argument {
    std::array<std::byte, 112> bytes;
  };

  const void* function_;
  std::array<Argument, kMostArguments> arguments_{};
};

}  // namespace gridlens
