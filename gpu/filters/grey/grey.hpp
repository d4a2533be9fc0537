#pragma once

#include <array>

namespace gridlens::filters::grey {

constexpr float kMaxWeight = 2;

struct Values {
  std::array<float, 3> rgb{};
  bool mean = false;       ///< Exactly (r + g + b) / 3, which no three floats can express.
  bool principal = false;  ///< Along the picture's own principal axis.
  bool operator==(const Values&) const = default;
};

struct Preset {
  const char* name;
  const char* title;
  Values weights;
};

inline constexpr std::array kPresets{
    Preset{"bt601", "BT.601", {{0.299F, 0.587F, 0.114F}}},
    Preset{"bt709", "BT.709", {{0.2126F, 0.7152F, 0.0722F}}},
    Preset{"pmpp", "PMPP", {{0.21F, 0.71F, 0.07F}}},
    Preset{"mean", "Mean", {{1.F / 3, 1.F / 3, 1.F / 3}, true}},
    Preset{"pca", "PCA", {{}, false, true}},
};

constexpr int kMomentRows = 8;  ///< The pixels, or at 8 bits the quads, that a thread sums.

}  // namespace gridlens::filters::grey
