// Finds the weights that a grey was made with, by least squares.
#pragma once

#include "app/lab/diagnosis/evidence.hpp"

namespace gridlens {

class GreyFit {
 public:
  /// An offset, which takes up a truncation's bias, and the three weights.
  static constexpr std::size_t kUnknowns = 4;
  using Row = std::array<double, kUnknowns + 1>;  ///< What multiplies each, and the grey.

  explicit GreyFit(const Evidence& evidence);

  /// Whether the picture's colours vary enough to tell one weight from another. On a grey or a
  /// tinted one, many weights give the same result.
  [[nodiscard]] bool telling() const { return telling_; }
  [[nodiscard]] const GreyWeights& plain() const { return plain_; }
  /// For greys that wrapped around at 256.
  [[nodiscard]] std::vector<GreyWeights> wrapped() const;

 private:
  std::vector<std::array<Row, 2>> neighbours_;
  GreyWeights plain_;
  bool telling_ = false;
};

}  // namespace gridlens
