// What an array of a kernel holds, as its declaration says.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "gpu/core/pixels/view.hpp"

namespace gridlens {

struct ElementType {
  enum class Kind : u8 { kSigned, kUnsigned, kReal, kPixel, kPair };

  /// For shading. Of a pair, it is the distance between the two.
  [[nodiscard]] double number(u64 bits) const;
  /// The two halves of a pair.
  [[nodiscard]] std::pair<u64, u64> halves(u64 bits) const {
    return {bits & ((u64{1} << (4 * bytes)) - 1), bits >> (4 * bytes)};
  }

  Kind kind = Kind::kSigned;
  int bytes = 4;
};

struct DeclaredArray {
  std::string name;
  std::optional<ElementType> type;  ///< Nothing for one of the source's own.
};

/// The first declaration from the kernel on or, failing that, before it. An empty name stands for
/// the `extern __shared__` array.
DeclaredArray declared_array(std::string_view source, std::string_view kernel,
                             std::string_view name);

}  // namespace gridlens
