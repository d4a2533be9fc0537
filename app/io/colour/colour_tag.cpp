#include "app/io/colour/colour_tag.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "app/io/colour/primaries.hpp"

namespace gridlens {
namespace {

constexpr int kPq = 16;
constexpr int kHlg = 18;

Primaries primaries_of(int number) {
  constexpr Primaries::Point kIlluminantC{0.310, 0.316};
  switch (number) {
    case 4: return {{0.67, 0.33}, {0.21, 0.71}, {0.14, 0.08}, kIlluminantC};  // NTSC of 1953
    case 5: return {{0.640, 0.330}, {0.290, 0.600}, {0.150, 0.060}};          // PAL
    case 6:
    case 7:
      return {{0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}};  // NTSC
    // NOLINTNEXTLINE(modernize-use-std-numbers)
    case 8: return {{0.681, 0.319}, {0.243, 0.692}, {0.145, 0.049}, kIlluminantC};     // Film
    case 9: return {{0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}};                   // BT.2020
    case 11: return {{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}, {0.314, 0.351}};  // DCI-P3
    case 12: return {{0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}};                  // Display P3
    case 22: return {{0.630, 0.340}, {0.295, 0.605}, {0.155, 0.077}};                  // EBU 3213
    default: return {};
  }
}

double gamma_of(int curve) {
  switch (curve) {
    case 4: return 2.2;
    case 5: return 2.8;
    case 8: return 1;
    case 17: return 2.6;
    default: return kSrgbCurve;
  }
}

double pq_nits(double code) {
  const double root = std::pow(code, 1 / 78.84375);
  return 10'000 * std::pow(std::max(root - 0.8359375, 0.) / (18.8515625 - (18.6875 * root)),
                           1 / 0.1593017578125);
}

double hlg_scene_light(double code) {
  return code <= 0.5 ? code * code / 3
                     : (std::exp((code - 0.55991073) / 0.17883277) + 0.28466892) / 12;
}

/// Puts in each colour's place what a table has for its code in 16 bits.
void look_up(View<Colour> floats, const std::vector<float>& table) {
  tbb::parallel_for(0, floats.height, [&](int y) {
    for (Colour& c : std::span(floats.row(y), static_cast<std::size_t>(floats.width))) {
      const Colour codes = whole_codes(c * 65535.F, 65535, Rounding::kNearest);
      for (int i = 0; i < 3; ++i) c[i] = table[static_cast<std::size_t>(codes[i])];
    }
  });
}

}  // namespace

bool ColourTag::hdr() const { return curve == kPq || curve == kHlg; }

float ColourTag::light(double code) const {
  return static_cast<float>(curve == kPq ? pq_nits(code) / 203
                                         : hlg_scene_light(code) / hlg_scene_light(0.75));
}

std::string ColourTag::apply_to(Image& image, bool grey) const {
  if (hdr() || narrow) {
    const bool deep = image.deep();
    // The narrow range's ends are 16 and 235, shifted to the samples' width.
    const double step = deep ? 256 : 257;
    std::vector<float> table(65536);
    for (std::size_t i = 0; i < table.size(); ++i) {
      const auto word = static_cast<double>(i);
      const double code = narrow ? std::clamp(((word / step) - 16) / 219, 0., 1.) : word / 65535;
      table[i] = hdr() ? light(code) : static_cast<float>(code);
    }
    if (!deep) image = deepened(image);
    look_up(image.floats(), table);
    if (hdr()) {
      convert_primaries(image.floats(), primaries_of(primaries));
      image.deepen(Samples::kLight);
    }
    round_to_bytes(image);
    if (!deep && !hdr()) image.deepen(Samples::kBytes);
  }
  const bool srgb = gamma_of(curve) == kSrgbCurve && (grey || primaries_of(primaries).are_srgb());
  return hdr() || srgb ? "" : make_profile(primaries_of(primaries), gamma_of(curve), grey);
}

}  // namespace gridlens
