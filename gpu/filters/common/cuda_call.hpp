#pragma once

#include <array>
#include <cstring>
#include <type_traits>

#include "gpu/filters/common/host_copy.hpp"
#include "gpu/filters/list.hpp"

namespace gridlens {

/// A kernel with its arguments. The back end launches it, in the shape that the pass has.
class CudaCall {
 public:
  template <class... Parameters>
  explicit CudaCall(void (*kernel)(Parameters...), std::type_identity_t<Parameters>... arguments)
      : function_(reinterpret_cast<const void*>(kernel)) {
    static_assert(sizeof...(Parameters) <= kMostArguments &&
                  (room_for(sizeof(Parameters)) + ... + 0) <= kMostBytes);
    (add(static_cast<const void*>(&arguments), sizeof(Parameters)), ...);
  }

  [[nodiscard]] const void* function() const { return function_; }

  /// As cudaLaunchKernel takes them.
  [[nodiscard]] auto addresses() {
    std::array<void*, kMostArguments> all{};
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = bytes_.data() + offsets_[i];
    return all;
  }

  HostCopy copy;

 private:
  static constexpr std::size_t kMostArguments = 16;
  static constexpr std::size_t kMostBytes = 2304;
  static constexpr std::size_t kAlignment = 16;

  static constexpr std::size_t room_for(std::size_t bytes) {
    return (bytes + kAlignment - 1) / kAlignment * kAlignment;
  }

  void add(const void* argument, std::size_t bytes) {
    std::memcpy(bytes_.data() + offsets_[count_], argument, bytes);
    offsets_[count_ + 1] = offsets_[count_] + room_for(bytes);
    ++count_;
  }

  const void* function_;
  std::size_t count_ = 0;
  std::array<std::size_t, kMostArguments + 1> offsets_{};
  alignas(kAlignment) std::array<std::byte, kMostBytes> bytes_{};
};

}  // namespace gridlens
