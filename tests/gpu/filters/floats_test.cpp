// Floats, halves, linear light and exposure.
#include <cstring>

#include "tests/support/float_kernels.hpp"

namespace gridlens {
namespace {

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
constexpr float kInfinity = std::numeric_limits<float>::infinity();

TEST_P(FloatKernels, FloatsAreWithinTheirBoundOfFloat64) {
  for (int round = 0; round < 150 && !HasFailure(); ++round) {
    load(random_source({chance(8) ? 1 : pick(1, 70), chance(8) ? 1 : pick(1, 40)}));
    expect_float64(random_floats(chance(6) ? filters::blur::kMaxRadius : 12));
  }
}

TEST_P(FloatKernels, FloatsHoldAcrossTilesAndAreTheCpusOwnBits) {
  for (const int radius : {1, 3, 4, 7, 8, 32, 33, 96, 97, 255}) {
    const Size size{pick(1100, 2500), pick(1, 60)};
    load(random_source(chance(2) ? size.transposed() : size));
    Settings settings = random_floats(0);
    put_step(settings, filters::blur::Values{radius});
    put_step(settings, filters::pool::Values{}, false);
    Step sampling = settings.steps.get(filter_of<filters::resize::Values>());
    sampling.as<filters::resize::Values>().size = {};
    settings.steps.put(sampling);
    expect_float64(settings);
    if (chance(2) && source->samples() != Samples::kLight) settings.precision = Precision::kF16;
    const Image own = produce(settings).image;
    const Image other = second_opinion(settings).image;
    EXPECT_TRUE(same_pixels(own, other)) << context(settings);
    for (int y = 0; y < own.height(); ++y) {
      ASSERT_TRUE(
          std::ranges::equal(std::as_bytes(std::span(own.floats().row(y), own.row(y).size())),
                             std::as_bytes(std::span(other.floats().row(y), own.row(y).size()))))
          << context(settings);
    }
  }
}

TEST_P(FloatKernels, FloatsTakeTheLongestSides) {
  for (const Size size : {Size{kMaxSide, 1}, Size{2, kMaxSide}}) {
    load(deepened(random_image(size, false, 1)));
    expect_float64(settings_of("shift=0.3,0.7 blur=2 border=mirror transpose"));
    expect_float64(settings_of("grey=pca pool=3"), 1e-5, 1e-6);
    expect_float64(settings_of("shift=0.25,0.5 sample=hardware"), 0, 0.01);
  }
}

TEST_P(FloatKernels, WideWindowsOfOneValueDoNotDrift) {
  for (const float value : {0.7F, 1.0000001F, 3e38F}) {
    load(flat_floats({530, 520}, value));
    for (const char* const words : {"blur=255", "pool=256", "grey=mean"}) {
      expect_float64(settings_of(words));
    }
  }
}

TEST_P(FloatKernels, OddValuesReachOnlyTheirOwnWindows) {
  Image image = flat_floats({300, 60}, 1e-3F);
  image.floats()(10, 30)[0] = kNan;
  image.floats()(70, 5)[1] = kInfinity;
  image.floats()(130, 50)[2] = -kInfinity;
  image.floats()(190, 20)[0] = 1e30F;
  load(std::move(image));
  for (const char* const words : {"blur=2", "blur=9 border=mirror", "blur=20 border=keep", "pool=4",
                                  "shift=3,0", "shift=0.5,1", "resize=100x20 sample=linear"}) {
    expect_float64(settings_of(words));
  }
  const Image blurred = result("blur=2");
  EXPECT_TRUE(std::isnan(blurred.floats()(12, 32)[0]));
  EXPECT_FLOAT_EQ(blurred.floats()(13, 32)[0], 1e-3F);
  EXPECT_FLOAT_EQ(blurred.floats()(193, 20)[0], 1e-3F);
  EXPECT_EQ(blurred(12, 32).r, 0);
  EXPECT_EQ(blurred(70, 5).g, 255);

  load(flat_floats({40, 30}, 1e-40F));
  EXPECT_EQ(result("blur=9 pool=2 transpose").floats()(3, 3)[0], 1e-40F);
}

TEST_P(FloatKernels, ANanUnderClearAlphaDoesNotBleed) {
  Image image = flat_floats({9, 9}, 0.25F);
  image.floats()(4, 4) = Colour{kNan, kInfinity, 9, 0};
  load(std::move(image));
  for (const char* const words : {"blur=1", "pool=3", "shift=0.5,0.5"}) {
    expect_float64(settings_of(words));
    EXPECT_FLOAT_EQ(result(words + std::string(" resize=9x9")).floats()(1, 1)[0], 0.25F);
  }
}

TEST_P(FloatKernels, ANanInAlphaReachesItsWindows) {
  Image image = flat_floats({9, 9}, 0.25F);
  image.floats()(4, 4)[3] = kNan;
  load(std::move(image));
  for (const char* const words : {"blur=1", "pool=3", "shift=0.5,0.5"}) {
    expect_float64(settings_of(words));
  }
  EXPECT_TRUE(std::isnan(result("blur=1").floats()(3, 5)[3]));
}

TEST_P(FloatKernels, HalvesRoundToEvenAndOverflow) {
  constexpr std::array<std::pair<float, float>, 9> kCases{{{1 + 0x1p-11F, 1},
                                                           {1 + 0x3p-11F, 1 + 0x1p-9F},
                                                           {-0.1F, -0.0999755859375F},
                                                           {65519, 65504},
                                                           {65520, kInfinity},
                                                           {-1e30F, -kInfinity},
                                                           {0x1p-24F, 0x1p-24F},
                                                           {0x1p-25F, 0},
                                                           {0x3p-25F, 0x1p-23F}}};
  Image image = flat_floats({kCases.size() + 1, 1}, kNan);
  for (int x = 0; const auto& [given, stored] : kCases) image.floats()(x++, 0)[0] = given;
  load(std::move(image));
  const Image halves = result("precision=f16");
  for (int x = 0; const auto& [given, stored] : kCases) {
    EXPECT_EQ(halves.floats()(x++, 0)[0], stored) << given;
  }
  EXPECT_TRUE(std::isnan(halves.floats()(kCases.size(), 0)[0]));

  for (u32 seed = 0; seed < 30 && !HasFailure(); ++seed) {
    load(random_image({pick(1, 70), pick(1, 40)}, false, seed));
    Settings settings = random_floats(12);
    settings.precision = Precision::kF16;
    expect_float64(settings, 3e-3, 1e-6);
  }
}

TEST_P(FloatKernels, ACheckerboardPoolsTo188InLinearLight) {
  load(image_of({2, 2},
                {{0, 0, 0, 255}, {255, 255, 255, 255}, {255, 255, 255, 255}, {0, 0, 0, 255}}));
  EXPECT_EQ(result("pool=2")(0, 0), (Rgba{128, 128, 128, 255}));
  for (const char* const precision : kPrecisionNames) {
    EXPECT_EQ(result(fmt::format("pool=2 linear precision={}", precision))(0, 0),
              (Rgba{188, 188, 188, 255}));
  }
}

TEST_P(FloatKernels, EveryCodeComesBackFromFloatsUnderEveryRounding) {
  Image codes({256, 9});
  for (int i = 0; i < codes.size().area(); ++i) {
    const auto code = static_cast<u8>(i % 256);
    codes(code, i / 256) = {code, code, code, 255};
  }
  load(codes.clone());
  for (const char* const rounding : kRoundingNames) {
    for (const char* const words : {"precision=f32", "linear", "linear shift=0,0.3", "shift=0,0.3",
                                    "grey=pca", "grey=mean linear"}) {
      EXPECT_TRUE(same_pixels(result(fmt::format("{} round={}", words, rounding)), codes))
          << words << ' ' << rounding;
    }
  }
}

TEST_P(FloatKernels, AStopOfExposureDoublesTheLight) {
  load(flat_image({5, 3}, {137, 0, 255, 77}));
  EXPECT_EQ(result("exposure=1")(4, 2), (Rgba{188, 0, 255, 77}));
  load(flat_floats({5, 3}, 4));
  EXPECT_EQ(result("exposure=-3")(4, 2), (Rgba{188, 188, 188, 255}));
}

}  // namespace
}  // namespace gridlens
