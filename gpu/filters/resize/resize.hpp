#pragma once

#include <array>
#include <optional>

#include "gpu/core/pixels/view.hpp"

namespace gridlens::filters::resize {

/// The hardware's is linear, with weights in 256ths.
enum class Sampler : u8 { kNearest, kLinear, kHardware };
inline constexpr std::array kSamplerNames{"nearest", "linear", "hardware"};

constexpr double kMaxShift = 65535;

struct Values {
  std::optional<Size> size{};  ///< Nothing for the input's.
  std::array<double, 2> shift{};
  Sampler sampler = Sampler::kLinear;
  bool operator==(const Values&) const = default;
};

}  // namespace gridlens::filters::resize
