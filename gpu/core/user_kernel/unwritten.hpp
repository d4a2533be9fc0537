// The pixels of a result that no thread wrote.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "gpu/core/pixels/image.hpp"

namespace gridlens {

struct Unwritten {
  /// From a 1 for each channel that is written, and a 0 for each that is not.
  static Unwritten in(std::span<const Rgba> written, Size size);

  /// "no thread wrote 6,400 pixels"; empty if all were written.
  [[nodiscard]] std::string sentence() const;
  /// The result with stripes on them.
  [[nodiscard]] Image marked(const Image& result) const;

  i64 wholly = 0;
  i64 partly = 0;
  std::array<bool, 4> channels{};        ///< Those that a partly written pixel lacks.
  std::shared_ptr<const Image> written;  ///< Null if all were.
};

inline constexpr Rgba kUnwrittenColour{204, 121, 167, 255};

}  // namespace gridlens
