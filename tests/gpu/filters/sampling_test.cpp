// Resizing and shifting, by each sampler.
#include "tests/support/float_kernels.hpp"

namespace gridlens {
namespace {

TEST_P(FloatKernels, SamplingIsWithinACodeUnderEveryBorder) {
  for (u32 seed = 0; seed < 200 && !HasFailure(); ++seed) {
    load(random_image({pick(1, 70), pick(1, 40)}, chance(2), seed));
    expect_within_a_code(random_sampling());
  }
}

TEST_P(FloatKernels, AShiftShowsEachBorder) {
  load(image_of({3, 1}, {{10, 0, 0, 255}, {20, 0, 0, 255}, {30, 0, 0, 255}}));
  const auto reds = [&](const std::string& words) {
    const Image image = result(words);
    return std::vector<int>{image(0, 0).r, image(1, 0).r, image(2, 0).r};
  };
  for (const char* const sampler : filters::resize::kSamplerNames) {
    const auto under = [&](const char* border) {
      return reds(fmt::format("shift=2,0 sample={} border={}", sampler, border));
    };
    EXPECT_EQ(under("shrink"), (std::vector{10, 10, 10})) << sampler;
    EXPECT_EQ(under("zero"), (std::vector{0, 0, 10})) << sampler;
    EXPECT_EQ(under("repeat"), (std::vector{20, 30, 10})) << sampler;
    EXPECT_EQ(under("mirror"), (std::vector{20, 10, 10})) << sampler;
  }
  EXPECT_EQ(reds("shift=0.5,0 border=zero"), (std::vector{5, 15, 25}));
  EXPECT_EQ(result("shift=5,0 border=zero")(0, 0), (Rgba{0, 0, 0, 255}));
}

TEST_P(FloatKernels, TheHardwaresWeightsHaveEightBits) {
  for (const char* const border : {"clamp", "zero", "repeat", "mirror"}) {
    for (const char* const precision : {"u8", "f16", "f32"}) {
      load(random_image({67, 45}, false, 3));
      const Settings settings = settings_of(
          fmt::format("resize=150x101 shift=-30.3,7.9 sample=hardware border={} precision={}",
                      border, precision));
      const Errors errors =
          measure_errors(*source, settings, produce(settings).image, ErrorUnit::kCodes);
      EXPECT_GT(errors.largest, 0.3) << context(settings);
      EXPECT_LT(errors.largest, 2) << context(settings);
    }
  }
  // From black to white, the weight itself is the result.
  load(image_of({2, 1}, {{0, 0, 0, 255}, {255, 255, 255, 255}}));
  const Image ramp = result("resize=3000x1 sample=hardware precision=f32");
  for (int x = 750; x < 2250; ++x) {
    const float steps = ramp.floats()(x, 0)[0] * 256;
    ASSERT_EQ(steps, std::round(steps)) << x;
    ASSERT_NEAR(steps, (x + 0.5 - 750) * 256 / 1500, 0.501) << x;
  }
}

TEST_P(FloatKernels, TheHardwareRoundsTheProductOfItsWeightsToo) {
  for (const int alpha : {255, 51}) {
    Image corner = flat_image({2, 2}, {0, 0, 0, static_cast<u8>(alpha)});
    corner(1, 1).r = 255;
    load(std::move(corner));
    const Image mixed = result("resize=256x256 sample=hardware precision=f32");
    for (int i = 0; i < 128 * 128; ++i) {
      const Index at{i % 128, i / 128};
      const int product = ((2 * at.x) + 1) * ((2 * at.y) + 1);
      ASSERT_NEAR(mixed.floats()(64 + at.x, 64 + at.y)[0] * 256, std::round(product / 256.), 1e-3)
          << at.x << ' ' << at.y << ' ' << alpha;
    }
  }
}

TEST_P(FloatKernels, LaterStagesTakeTheSampledBytesExactly) {
  for (u32 seed = 0; seed < 20 && !HasFailure(); ++seed) {
    load(random_image({pick(1, 70), pick(1, 40)}, chance(2), seed));
    const std::string first =
        fmt::format("channels=rg grey={} resize=53x38", chance(2) ? "pca" : "bt709");
    const std::string rest = fmt::format("blur={} pool={} transpose", pick(0, 4), pick(1, 3));
    const Image sampled = result(first);
    EXPECT_TRUE(same_pixels(
        result(fmt::format("{} {} kernel={}", first, rest, chance(2) ? "naive" : "tuned")),
        exact_result(sampled, settings_of(rest))))
        << first << ' ' << rest;
  }
}

}  // namespace
}  // namespace gridlens
