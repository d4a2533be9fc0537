// Colours that a file states by the chromaticities of its red, green, blue and white.
#pragma once

#include <array>
#include <string>

#include "gpu/core/pixels/image.hpp"

namespace gridlens {

/// CIE x and y. By default they are sRGB's.
struct Primaries {
  using Point = std::array<double, 2>;

  /// Whether they are sRGB's, to the two or three digits that files give.
  [[nodiscard]] bool are_srgb() const;

  Point red{0.64, 0.33};
  Point green{0.30, 0.60};
  Point blue{0.15, 0.06};
  Point white{0.3127, 0.3290};
};

inline constexpr Primaries kAdobeRgb{{0.64, 0.33}, {0.21, 0.71}, {0.15, 0.06}};
inline constexpr double kAdobeGamma = 563. / 256;
/// For channels that are X, Y and Z.
inline constexpr Primaries kXyz{{1, 0}, {0, 1}, {0, 0}, {1. / 3, 1. / 3}};

/// In place of a gamma, it stands for sRGB's curve.
inline constexpr double kSrgbCurve = 0;

/// An ICC profile in which light is the code to the power of `gamma`. Empty if the numbers are no
/// colour space.
std::string make_profile(const Primaries& primaries, double gamma, bool grey);

/// The profile of a file that states a gamma. It is empty for sRGB's primaries with a gamma of 2.2,
/// which is how programs write sRGB.
std::string profile_unless_srgb(const Primaries& primaries, double gamma, bool grey);

/// Turns the floats, which are light in these primaries, into linear sRGB. White stays white.
void convert_primaries(View<Colour> light, const Primaries& from);

}  // namespace gridlens
