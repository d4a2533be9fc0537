#pragma once

namespace gridlens::filters::tone {

constexpr double kMaxExposure = 20;

struct Values {
  double exposure = 0;  ///< In stops.
  double warmth = 0;
  double contrast = 0;
  double saturation = 1;

  bool operator==(const Values&) const = default;
};

}  // namespace gridlens::filters::tone
