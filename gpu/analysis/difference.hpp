// How two pictures of one size differ, at 8 bits.
#pragma once

#include "gpu/core/pixels/image.hpp"

namespace gridlens {

struct Difference {
  double psnr = 0;  ///< Of the colours, in decibels; infinite if they are equal.
  i64 pixels = 0;   ///< Those that differ. Two clear ones never do.
  int largest = 0;  ///< Of any channel, in codes.
};

Difference measure_difference(const Image& a, const Image& b);

/// Black where they are equal, and yellow where they differ by `largest`.
Image difference_heat_map(const Image& a, const Image& b, int largest);

}  // namespace gridlens
