// The exact 8-bit stages straight from their definitions, sharing no arithmetic with the back ends.
// For the principal axis, sampling and floats there is float64.hpp.
#pragma once

#include "gpu/core/pixels/image.hpp"
#include "gpu/core/settings.hpp"

namespace gridlens {

class Reference {
 public:
  /// The source must outlive it.
  Reference(const Image& source, const Settings& settings);

  /// One pixel of the result. It reads every pixel of every window that bears on it.
  [[nodiscard]] Rgba at(int x, int y) const;
  [[nodiscard]] Image image() const;

  /// Whether `result` has the right size, and the right corners and seeded sample of pixels: as
  /// many as `reads` source pixels pay for.
  [[nodiscard]] bool agrees_with(const Image& result, i64 reads) const;

 private:
  [[nodiscard]] Rgba pointwise(int x, int y) const;
  [[nodiscard]] Rgba blurred(int x, int y) const;
  [[nodiscard]] Rgba pooled(int x, int y) const;

  const Image* source_;
  Settings settings_;
  bool opaque_;
};

}  // namespace gridlens
