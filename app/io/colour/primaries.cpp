#include "app/io/colour/primaries.hpp"

#include <ImfChromaticities.h>
#include <tbb/parallel_for.h>

#include <cmath>

#include "app/io/colour/lcms.hpp"

namespace gridlens {
namespace {

/// It multiplies a row vector.
Imath::M44f to_xyz(const Primaries& primaries) {
  const auto point = [](Primaries::Point xy) {
    return Imath::V2f(static_cast<float>(xy[0]), static_cast<float>(xy[1]));
  };
  return Imf::RGBtoXYZ(
      {point(primaries.red), point(primaries.green), point(primaries.blue), point(primaries.white)},
      1);
}

/// Bradford's chromatic adaptation, from XYZ to XYZ.
Imath::M44f adaptation(const Imath::V3f& from_white, const Imath::V3f& to_white) {
  const Imath::M44f cones(0.8951F, -0.7502F, 0.0389F, 0, 0.2664F, 1.7135F, -0.0685F, 0, -0.1614F,
                          0.0367F, 1.0296F, 0, 0, 0, 0, 1);
  return cones * Imath::M44f().setScale((to_white * cones) / (from_white * cones)) *
         cones.inverse();
}

ToneCurve tone_curve(double gamma) {
  constexpr std::array kSrgb{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
  return {gamma == kSrgbCurve ? cmsBuildParametricToneCurve(nullptr, 4, kSrgb.data())
                              : cmsBuildGamma(nullptr, gamma),
          cmsFreeToneCurve};
}

}  // namespace

bool Primaries::are_srgb() const {
  const auto near = [](Point a, Point b) { return std::hypot(a[0] - b[0], a[1] - b[1]) < 0.002; };
  const Primaries srgb;
  return near(red, srgb.red) && near(green, srgb.green) && near(blue, srgb.blue) &&
         near(white, srgb.white);
}

std::string make_profile(const Primaries& primaries, double gamma, bool grey) {
  const auto point = [](Primaries::Point xy) { return cmsCIExyY{xy[0], xy[1], 1}; };
  const cmsCIExyY white = point(primaries.white);
  const cmsCIExyYTRIPLE corners{point(primaries.red), point(primaries.green),
                                point(primaries.blue)};
  const ToneCurve curve = tone_curve(gamma);
  const std::array curves{curve.get(), curve.get(), curve.get()};
  if (white.y <= 0) return {};
  const Profile made(grey ? cmsCreateGrayProfile(cmsD50_xyY(), curve.get())
                          : cmsCreateRGBProfile(&white, &corners, curves.data()),
                     cmsCloseProfile);
  return made ? bytes_of(made) : "";
}

std::string profile_unless_srgb(const Primaries& primaries, double gamma, bool grey) {
  const bool usual_curve = gamma == kSrgbCurve || std::abs(gamma - 2.2) < 0.03;
  const bool plausible = gamma == kSrgbCurve || (gamma > 0.1 && gamma < 10);
  return !plausible || (usual_curve && (grey || primaries.are_srgb()))
             ? ""
             : make_profile(primaries, gamma, grey);
}

void convert_primaries(View<Colour> light, const Primaries& from) {
  if (from.are_srgb()) return;
  const Imath::M44f source = to_xyz(from);
  const Imath::M44f srgb = to_xyz({});
  // X, Y and Z are the colours themselves: the white that goes with them is no illuminant.
  const bool xyz = from.red == kXyz.red && from.green == kXyz.green;
  const Imath::M44f adapted =
      xyz ? Imath::M44f() : adaptation(Imath::V3f(1) * source, Imath::V3f(1) * srgb);
  const Imath::M44f matrix = source * adapted * srgb.inverse();
  const auto row = [&](int i) { return Colour{matrix[i][0], matrix[i][1], matrix[i][2], 0}; };
  tbb::parallel_for(0, light.height, [&, red = row(0), green = row(1), blue = row(2)](int y) {
    for (Colour& c : std::span(light.row(y), static_cast<std::size_t>(light.width))) {
      c = with_alpha_of((red * c[0]) + (green * c[1]) + (blue * c[2]), c);
    }
  });
}

}  // namespace gridlens
