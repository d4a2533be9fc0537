#pragma once

#include "gpu/core/pass.hpp"
#include "gpu/core/pixels/colour.hpp"

namespace gridlens::filters::equalise {

struct Values {
  bool operator==(const Values&) const = default;
};

constexpr int kBins = 256;

// Rungs of the histogram, and then of its running total.
constexpr Kernel kPrivate{2};
constexpr Kernel kCoarsened{3};
constexpr Kernel kKoggeStone{4};
constexpr Kernel kBrentKung{5};

/// The arguments of a pass with a teaching kernel. Each part but the last leaves kBins words.
enum class Part : u8 { kHistogram, kScan, kTable, kLookUp };

// The weights of the grey that is counted: bt601's.
constexpr float kRed = 0.299F;
constexpr float kGreen = 0.587F;
constexpr float kBlue = 0.114F;

/// Of colours from 0 to 255.
GRIDLENS_SHARED inline float grey_of(Colour codes) {
  return ((codes[0] * kRed) + (codes[1] * kGreen)) + (codes[2] * kBlue);
}

/// Of floats with white at 1.
GRIDLENS_SHARED inline int bin_of(Colour c) {
  return static_cast<int>(whole_codes(all(grey_of(c * 255.F)), 255, Rounding::kNearest)[0]);
}

/// What a bin becomes, given the counts of the pixels up to it, in the first bin that has any, and
/// in all.
GRIDLENS_SHARED inline float equalised(u32 so_far, u32 first, u32 total, bool floats,
                                       Rounding rounding) {
  const u32 rest = total - first;
  if (rest == 0) return 0;
  if (floats) return static_cast<float>(i64{so_far} - first) / static_cast<float>(rest);
  if (so_far < first) return 0;
  const RoundingRule rule(rounding);
  const u64 biased = (u64{255} * (so_far - first)) + rule.bias(rest);
  const u64 code = biased / rest;
  return static_cast<float>(code - (biased % rest == 0 ? code & rule.ties(rest) : 0));
}

}  // namespace gridlens::filters::equalise
