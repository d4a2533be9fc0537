#include "gpu/filters/common/description.hpp"
#include "gpu/filters/tone/tone.hpp"

namespace gridlens::filters::tone {
namespace {

/// Of red, green and blue light.
std::array<double, 3> gains(const Values& v) {
  return {std::exp2(v.exposure + (v.warmth / 2)), std::exp2(v.exposure),
          std::exp2(v.exposure - (v.warmth / 2))};
}

void reference(const Step& step, Reference& r) {
  const auto& v = step.as<Values>();
  r.change([&, gain = gains(v), light = r.image.light](int x, int y) {
    Pixel64 p = r.image(x, y);
    for (std::size_t c = 0; c < 3; ++c) {
      const double given = p[c] / Reference::kWhite;
      const double code = !light && gain[c] == 1
                              ? given
                              : light_to_srgb((light ? given : srgb_to_light(given)) * gain[c]);
      p[c] = 0.5 + ((code - 0.5) * std::exp2(v.contrast));
    }
    const double grey = (0.2126 * p[0]) + (0.7152 * p[1]) + (0.0722 * p[2]);
    for (double& c : std::span(p).first(3)) {
      if (v.saturation != 1) c = grey + (v.saturation * (c - grey));
      c = Reference::kWhite * (light ? srgb_to_light(c) : c);
    }
    return p;
  });
}

Fusion fusion(const Step& step, const PlanContext& /*context*/) {
  const auto& v = step.as<Values>();
  Curve curve{.kind = Curve::Kind::kTone,
              .contrast = static_cast<float>(std::exp2(v.contrast)),
              .saturation = static_cast<float>(v.saturation)};
  std::ranges::transform(gains(v), curve.gain.begin(),
                         [](double gain) { return static_cast<float>(gain); });
  return {.curve = curve};
}

std::vector<Option> options() {
  return {unless_default(controlled<Values, &Values::exposure>(
              {.name = "exposure",
               .aliases = {"brightness"},
               .value_name = "STOPS",
               .help = "Brighten by -20 to 20 stops, each of which doubles the light"},
              {.title = "Exposure",
               .help = "In stops: each doubles the light.",
               .range = {-kMaxExposure, kMaxExposure, 2, 3}})),
          unless_default(controlled<Values, &Values::warmth>(
              {.name = "warmth",
               .value_name = "STOPS",
               .help = "Make red brighter than blue by -2 to 2 stops"},
              {.title = "Warmth",
               .help = "In stops of red over blue: to the right is warmer.",
               .range = {-2, 2, 2}})),
          unless_default(controlled<Values, &Values::contrast>(
              {.name = "contrast",
               .value_name = "C",
               .help = "Spread the codes about middle grey by 2 to the power of C, from -2 to 2"},
              {.title = "Contrast",
               .help = "1 doubles each code's distance from middle grey, and −1 halves it.",
               .range = {-2, 2, 2}})),
          unless_default(controlled<Values, &Values::saturation>(
              {.name = "saturation",
               .value_name = "FACTOR",
               .help = "Multiply each colour's distance from its grey by 0 to 4"},
              {.title = "Saturation",
               .help = "A factor: 0 is grey, and 1 is the colours as they are.",
               .range = {0, 4, 2, 2}}))};
}

}  // namespace

const Filter& filter() {
  static const Filter kFilter{
      .name = "tone",
      .title = "Tone",
      .summary = "Change exposure, warmth, contrast and saturation",
      .defaults = Values{},
      .options = options(),
      .benchmarks = {"--exposure 0.5 --warmth 0.2 --contrast 0.3",
                     "--exposure 0.5 --saturation 1.3",
                     "--rotate 90 --flip h --crop 2159x3839+1+1 --levels 10,240 --exposure 0.5 "
                     "--saturation 1.3",
                     "--exposure 0.5 --saturation 1.3 --precision f32"},
      .traits =
          [](const Step& step) {
            return Traits{.idle = step.as<Values>() == Values{}, .accuracy = Accuracy::kNear};
          },
      .reference = reference,
      .fusion = fusion,
      .add_passes = add_remap,
  };
  return kFilter;
}

}  // namespace gridlens::filters::tone
