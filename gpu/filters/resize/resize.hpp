#pragma once

#include <array>
#include <optional>
#include "gpu/core/pixels/view.hpp"

namespace gridlens::filters::resize {

/// The hardware's is linear, with weights in 256ths. Auto is Lanczos where a side shrinks, else
/// linear.
enum class Sampler : u8 { kNearest, kLinear, kHardware, kLanczos, kAuto };
inline constexpr std::array kSamplerNames{"nearest", "linear", "hardware", "lanczos", "auto"};
constexpr double kMaxShift = 65535;
constexpr double kMaxPercent = 10000;

struct Values {
  [[nodiscard]] bool resizes() const { return size != Size{} || percent > 0 || fit; }
  /// A side may be past a picture's limits.
  [[nodiscard]] Size result_size(Size input) const;
  /// Never Sampler::kAuto.
  [[nodiscard]] Sampler sampler_for(Size input) const;

  Size size{};  ///< A side of 0 follows from the other, and two leave the size alone.
  std::array<double, 2> shift{};
  Sampler sampler = Sampler::kAuto;
  double percent = 0;         ///< Where set, it takes the size's place.
  std::optional<Size> fit{};  ///< The result is then shrunk, if it has to be, to lie within this.

  bool operator==(const Values&) const = default;
};

}  // namespace gridlens::filters::resize
