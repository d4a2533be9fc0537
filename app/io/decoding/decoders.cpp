#include "app/io/decoding/decoders.hpp"

#include <cmath>

#include "app/io/decoding/orientation.hpp"

namespace gridlens {
namespace {

constexpr double kInch = 0.0254;  // In metres.

}  // namespace

void Decoded::turn(int orientation) {
  image = upright(std::move(image), orientation);
  if (transposes(orientation)) traits.transpose();
}

std::optional<Resolution> resolution_per_metre(u32 across, u32 down) {
  const auto per_inch = [](u32 count) {
    const double whole = std::round(count * kInch);
    return std::abs(whole - (count * kInch)) < kInch ? whole : count * kInch;
  };
  const Resolution stated{per_inch(across), per_inch(down)};
  return stated.across > 0 && stated.down > 0 ? std::optional(stated) : std::nullopt;
}

u32 per_metre(double per_inch) {
  return static_cast<u32>(std::lround(std::min(per_inch / kInch, 2e9)));
}

}  // namespace gridlens
