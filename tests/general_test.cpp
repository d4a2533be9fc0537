// Sampling, floats, linear light, the principal axis and BC1 on every back end, against float64.
#include <fmt/core.h>
#include <hwy/targets.h>

#include <cstring>
#include <random>

#include "gpu/core/errors.hpp"
#include "gpu/core/parameters.hpp"
#include "gpu/core/reference.hpp"
#include "gpu/cpu/cpu.hpp"
#include "gpu/cuda/cuda.hpp"
#include "gpu/sim/sim.hpp"
#include "tests/support.hpp"

namespace gridlens {
namespace {

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
constexpr float kInfinity = std::numeric_limits<float>::infinity();

std::vector<std::string> backends() {
  std::vector<std::string> names{"cuda", "sim"};
  for (const i64 target : hwy::SupportedAndGeneratedTargets()) {
    names.push_back(fmt::format("cpu_{}", hwy::TargetName(target)));
  }
  return names;
}

/// Within a relative tolerance, or the same NaN or infinity.
testing::AssertionResult near(const Image& result, const Image64& exact, double relative,
                              double absolute = 0) {
  if (!result.deep() || result.size() != exact.size) {
    return testing::AssertionFailure() << "no such floats";
  }
  for (int i = 0; i < 4 * result.size().area(); ++i) {
    const Index at{i / 4 % result.width(), i / 4 / result.width()};
    const double value = result.floats()(at.x, at.y)[i % 4];
    const double wanted = exact(at.x, at.y)[static_cast<std::size_t>(i % 4)];
    const bool right = std::isfinite(wanted)
                           ? std::abs(value - wanted) <= (relative * std::abs(wanted)) + absolute
                           : value == wanted || (std::isnan(value) && std::isnan(wanted));
    if (!right) {
      return testing::AssertionFailure() << "pixel " << at.x << ", " << at.y << " has " << value
                                         << " and should have " << wanted;
    }
  }
  return testing::AssertionSuccess();
}

class General : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (GetParam() == "cuda") {
      if (const std::string why = why_no_cuda(); !why.empty()) GTEST_SKIP() << why;
      backend_ = make_cuda_backend();
      return;
    }
    for (const i64 target : hwy::SupportedAndGeneratedTargets()) {
      if (GetParam() == fmt::format("cpu_{}", hwy::TargetName(target))) {
        hwy::SetSupportedTargetsForTest(target);
      }
    }
    backend_ = GetParam() == "sim" ? make_sim_backend() : make_cpu_backend();
  }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  int pick(int least, int most) { return std::uniform_int_distribution(least, most)(random_); }
  bool chance(int in) { return pick(1, in) == 1; }

  void load(Image image) {
    source = std::make_shared<const Image>(std::move(image));
    backend_->load(source);
  }
  Product produce(const Settings& settings) { return backend_->produce(backend_->plan(settings)); }
  Image result(const std::string& words) { return produce(settings_of(words)).image; }
  Axis axis() {
    return backend_->run(backend_->plan(settings_of("grey=pca")), false)
        .value_or(Report{})
        .axis.value_or(Axis{});
  }

  /// By the CPU, with its widest vectors.
  [[nodiscard]] Product second_opinion(const Settings& settings) const {
    hwy::SetSupportedTargetsForTest(0);
    const auto cpu = make_cpu_backend();
    cpu->load(source);
    Product product = cpu->produce(cpu->plan(settings));
    for (const i64 target : hwy::SupportedAndGeneratedTargets()) {
      if (GetParam() == fmt::format("cpu_{}", hwy::TargetName(target))) {
        hwy::SetSupportedTargetsForTest(target);
      }
    }
    return product;
  }

  [[nodiscard]] std::string context(const Settings& settings) const {
    return fmt::format("{}x{}{} {}", source->width(), source->height(),
                       describe(*source).opaque ? "" : " with alpha", to_flags(settings));
  }

  void expect_float64(const Settings& settings, double relative = 1e-5, double absolute = 0) {
    EXPECT_TRUE(
        near(produce(settings).image, float64_result(*source, settings), relative, absolute))
        << context(settings);
  }
  void expect_within_a_code(const Settings& settings) {
    EXPECT_LE(measure_errors(*source, settings, produce(settings).image, ErrorUnit::kCodes).largest,
              settings.rounding == Rounding::kNearest ? 0.51 : 1.01)
        << context(settings);
  }

  Settings random_sampling() {
    Settings s;
    s.resize = !chance(3);
    s.target = {pick(1, 90), pick(1, 70)};
    const auto shift = [&] {
      return pick(-3000, 3000) / (chance(2) ? 10. : 4.) * (chance(8) ? 80 : 1);
    };
    if (!s.resize || chance(2)) s.shift = {shift(), shift() + 0.125};
    s.sampler = chance(3) ? Sampler::kNearest : Sampler::kLinear;
    s.border = static_cast<Border>(pick(0, 5));
    s.rounding = static_cast<Rounding>(pick(0, 3));
    return s;
  }

  Settings random_floats(int most_radius) {
    Settings s = chance(3) ? random_sampling() : Settings{};
    s.precision = Precision::kF32;
    s.linear = chance(3);
    if (chance(4)) s.channels = {chance(2), chance(2), chance(2)};
    s.grey = chance(3);
    s.weights = kGreyPresets.at(static_cast<std::size_t>(pick(0, 3))).weights;
    s.blur = !chance(4);
    s.radius = pick(0, most_radius);
    s.border = static_cast<Border>(pick(0, 5));
    s.pool = chance(3);
    s.cell = pick(1, chance(3) ? kMaxPool : 9);
    s.transpose = chance(2);
    return s;
  }

  /// 8-bit, or floats over many powers of ten.
  Image random_source(Size size) {
    Image image = random_image(size, chance(2), static_cast<u32>(random_()));
    if (chance(3)) return image;
    image = deepened(image);
    if (chance(3)) return image;
    image.deepen(Samples::kLight);
    for (int i = 0; i < size.area(); ++i) {
      Colour& c = image.floats()(i % size.width, i / size.width);
      c = with_alpha_of(c * (chance(500) ? 1e30F : std::ldexp(1.F, pick(-20, 20))), c);
    }
    round_to_bytes(image);
    return image;
  }

  std::shared_ptr<const Image> source;

 private:
  std::unique_ptr<Backend> backend_;
  std::minstd_rand random_{20261226};
};

TEST_P(General, SamplingIsWithinACodeUnderEveryBorder) {
  for (u32 seed = 0; seed < 200 && !HasFailure(); ++seed) {
    load(random_image({pick(1, 70), pick(1, 40)}, chance(2), seed));
    expect_within_a_code(random_sampling());
  }
}

TEST_P(General, AShiftShowsEachBorder) {
  load(image_of({3, 1}, {{10, 0, 0, 255}, {20, 0, 0, 255}, {30, 0, 0, 255}}));
  const auto reds = [&](const std::string& words) {
    const Image image = result(words);
    return std::vector<int>{image(0, 0).r, image(1, 0).r, image(2, 0).r};
  };
  using Reds = std::vector<int>;
  for (const char* const sampler : kSamplerNames) {
    const auto under = [&](const char* border) {
      return reds(fmt::format("shift=2,0 sample={} border={}", sampler, border));
    };
    EXPECT_EQ(under("shrink"), (Reds{10, 10, 10})) << sampler;
    EXPECT_EQ(under("zero"), (Reds{0, 0, 10})) << sampler;
    EXPECT_EQ(under("repeat"), (Reds{20, 30, 10})) << sampler;
    EXPECT_EQ(under("mirror"), (Reds{20, 10, 10})) << sampler;
  }
  EXPECT_EQ(reds("shift=0.5,0 border=zero"), (Reds{5, 15, 25}));
  EXPECT_EQ(result("shift=5,0 border=zero")(0, 0), (Rgba{0, 0, 0, 255}));
}

TEST_P(General, TheHardwaresWeightsHaveEightBits) {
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

TEST_P(General, TheHardwareRoundsTheProductOfItsWeightsToo) {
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

TEST_P(General, LaterStagesTakeTheSampledBytesExactly) {
  for (u32 seed = 0; seed < 20 && !HasFailure(); ++seed) {
    load(random_image({pick(1, 70), pick(1, 40)}, chance(2), seed));
    const std::string first =
        fmt::format("channels=rg grey={} resize=53x38", chance(2) ? "pca" : "bt709");
    const std::string rest = fmt::format("blur={} pool={} transpose", pick(0, 4), pick(1, 3));
    const Image sampled = result(first);
    EXPECT_TRUE(same_pixels(
        result(fmt::format("{} {} kernel={}", first, rest, chance(2) ? "naive" : "tuned")),
        Reference(sampled, settings_of(rest)).image()))
        << first << ' ' << rest;
  }
}

TEST_P(General, FloatsAreWithinTheirBoundOfFloat64) {
  for (int round = 0; round < 150 && !HasFailure(); ++round) {
    load(random_source({chance(8) ? 1 : pick(1, 70), chance(8) ? 1 : pick(1, 40)}));
    expect_float64(random_floats(chance(6) ? kMaxRadius : 12));
  }
}

TEST_P(General, FloatsHoldAcrossTilesAndAreTheCpusOwnBits) {
  for (const int radius : {1, 3, 4, 7, 8, 32, 33, 96, 97, 255}) {
    const Size size{pick(1100, 2500), pick(1, 60)};
    load(random_source(chance(2) ? size.transposed() : size));
    Settings settings = random_floats(0);
    settings.blur = true;
    settings.radius = radius;
    settings.resize = settings.pool = false;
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

TEST_P(General, FloatsTakeTheLongestSides) {
  for (const Size size : {Size{kMaxSide, 1}, Size{2, kMaxSide}}) {
    load(deepened(random_image(size, false, 1)));
    expect_float64(settings_of("shift=0.3,0.7 blur=2 border=mirror transpose"));
    expect_float64(settings_of("grey=pca pool=3"), 1e-5, 1e-6);
    expect_float64(settings_of("shift=0.25,0.5 sample=hardware"), 0, 0.01);
  }
}

TEST_P(General, WideWindowsOfOneValueDoNotDrift) {
  for (const float value : {0.7F, 1.0000001F, 3e38F}) {
    load(flat_floats({530, 520}, value));
    for (const char* const words : {"blur=255", "pool=256", "grey=mean"}) {
      expect_float64(settings_of(words));
    }
  }
}

TEST_P(General, OddValuesReachOnlyTheirOwnWindows) {
  Image image = flat_floats({300, 60}, 1e-3F);
  image.floats()(10, 30)[0] = kNan;
  image.floats()(70, 5)[1] = kInfinity;
  image.floats()(130, 50)[2] = -kInfinity;
  image.floats()(190, 20)[0] = 1e30F;
  load(std::move(image));
  for (const char* const words : {"blur=2", "blur=9 border=mirror", "blur=20 border=keep", "pool=4",
                                  "shift=3,0", "shift=0.5,1", "resize=100x20"}) {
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

TEST_P(General, ANanUnderClearAlphaDoesNotBleed) {
  Image image = flat_floats({9, 9}, 0.25F);
  image.floats()(4, 4) = Colour{kNan, kInfinity, 9, 0};
  load(std::move(image));
  for (const char* const words : {"blur=1", "pool=3", "shift=0.5,0.5"}) {
    expect_float64(settings_of(words));
    EXPECT_FLOAT_EQ(result(words + std::string(" resize=9x9")).floats()(1, 1)[0], 0.25F);
  }
}

TEST_P(General, ANanInAlphaReachesItsWindows) {
  Image image = flat_floats({9, 9}, 0.25F);
  image.floats()(4, 4)[3] = kNan;
  load(std::move(image));
  for (const char* const words : {"blur=1", "pool=3", "shift=0.5,0.5"}) {
    expect_float64(settings_of(words));
  }
  EXPECT_TRUE(std::isnan(result("blur=1").floats()(3, 5)[3]));
}

TEST_P(General, HalvesRoundToEvenAndOverflow) {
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

TEST_P(General, ACheckerboardPoolsTo188InLinearLight) {
  load(image_of({2, 2},
                {{0, 0, 0, 255}, {255, 255, 255, 255}, {255, 255, 255, 255}, {0, 0, 0, 255}}));
  EXPECT_EQ(result("pool=2")(0, 0), (Rgba{128, 128, 128, 255}));
  for (const char* const precision : kPrecisionNames) {
    EXPECT_EQ(result(fmt::format("pool=2 linear precision={}", precision))(0, 0),
              (Rgba{188, 188, 188, 255}));
  }
}

TEST_P(General, EveryCodeComesBackFromFloatsUnderEveryRounding) {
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

TEST_P(General, AStopOfExposureDoublesTheLight) {
  load(flat_image({5, 3}, {137, 0, 255, 77}));
  EXPECT_EQ(produce({.exposure = 1}).image(4, 2), (Rgba{188, 0, 255, 77}));
  load(flat_floats({5, 3}, 4));
  EXPECT_EQ(produce({.exposure = -3}).image(4, 2), (Rgba{188, 188, 188, 255}));
}

// The reference finds its axis by Jacobi's method.
TEST_P(General, ThePrincipalGreyAgreesWithAnotherEigenSolver) {
  for (u32 seed = 0; seed < 60 && !HasFailure(); ++seed) {
    const bool large = seed % 10 == 0;  // Noise has three close eigenvalues.
    load(random_image({pick(2, large ? 900 : 40), pick(2, large ? 300 : 40)}, chance(2), seed));
    Settings settings = settings_of(fmt::format("grey=pca channels={}", chance(3) ? "rb" : "rgb"));
    settings.rounding = static_cast<Rounding>(pick(0, 3));
    expect_within_a_code(settings);
    settings.precision = Precision::kF32;
    expect_float64(settings, 1e-5, 1e-4);
  }
}

TEST_P(General, ThePrincipalAxisIsRightWhereEightPowerStepsFail) {
  const auto expect_axis = [&](Image image, const Vector3& wanted) {
    load(std::move(image));
    const Axis found = axis();
    for (std::size_t c = 0; c < 3; ++c) {
      EXPECT_NEAR(found.direction[c], wanted[c] / std::sqrt(dot(wanted, wanted)), 1e-6) << c;
    }
    expect_within_a_code(settings_of("grey=pca"));
  };
  expect_axis(flat_image({33, 7}, {200, 30, 91, 255}), {1, 1, 1});
  EXPECT_EQ(result("grey=pca")(0, 0), (Rgba{107, 107, 107, 255}));
  expect_axis(flat_image({33, 7}, {200, 30, 91, 0}), {1, 1, 1});
  expect_axis(image_of({2, 1}, {{0, 255, 0, 255}, {255, 0, 0, 255}}), {1, -1, 0});
  EXPECT_EQ(result("grey=pca")(1, 0).r, 189);
  expect_axis(
      image_of({4, 1}, {{255, 0, 0, 255}, {255, 0, 9, 255}, {0, 255, 0, 255}, {0, 255, 9, 255}}),
      {1, -1, 0});
  expect_axis(image_of({3, 1}, {{7, 0, 90, 1}, {7, 90, 0, 255}, {255, 255, 255, 0}}), {0, 1, -1});

  // Green's variance is more than red's by a part in a hundred thousand.
  Image close({4, 1000});
  for (int y = 0; y < close.height(); ++y) {
    const auto reach = static_cast<u8>(y == 0 ? 101 : 100);
    close(0, y) = {28, 128, 5, 255};
    close(1, y) = {228, 128, 5, 255};
    close(2, y) = {128, static_cast<u8>(128 - reach), 5, 255};
    close(3, y) = {128, static_cast<u8>(128 + reach), 5, 255};
  }
  expect_axis(std::move(close), {0, 1, 0});
}

TEST_P(General, MomentsDoNotOverflowOnBrightPictures) {
  Image bright = flat_image({kMaxSide, 9}, {255, 255, 255, 255});
  bright(40000, 3).b = 0;
  load(std::move(bright));
  EXPECT_NEAR(axis().direction[2], 1, 1e-6);
}

TEST_P(General, Bc1IsTheSameEverywhereAndItsPixelsAreItsBlocks) {
  for (u32 seed = 0; seed < 30 && !HasFailure(); ++seed) {
    load(random_image({pick(1, seed % 5 == 0 ? 700 : 20), pick(1, seed % 5 == 0 ? 200 : 20)},
                      chance(2), seed));
    const Settings settings = settings_of(
        fmt::format("blur={} bc1 kernel=separable {}", pick(0, 3), chance(4) ? "linear" : ""));
    const auto [image, blocks] = produce(settings);
    ASSERT_TRUE(blocks == second_opinion(settings).blocks) << context(settings);
    ASSERT_EQ(std::ssize(blocks), bc1_blocks(image.size()).area());
    for (int i = 0; i < image.size().area(); ++i) {
      const Index at{i % image.width(), i / image.width()};
      const int number = (at.y / 4 * bc1_blocks(image.size()).width) + (at.x / 4);
      const Bc1Block block = blocks[static_cast<std::size_t>(number)];
      ASSERT_TRUE(block.first > block.second || block.indices == 0)
          << "a decoder would see three colours";
      ASSERT_EQ(image(at.x, at.y), block.palette()[block.index(at.x % 4, at.y % 4)]);
    }
  }
}

TEST_P(General, Bc1KeepsFlatBlocksAndTwoOfItsOwnColours) {
  Image greys({256 * kBc1Side, kBc1Side});
  for (int i = 0; i < greys.size().area(); ++i) {
    const auto code = static_cast<u8>(i % greys.width() / kBc1Side);
    greys(i % greys.width(), i / greys.width()) = {code, code, code, 255};
  }
  load(greys.clone());
  EXPECT_LE(largest_difference(result("bc1"), greys), 1);
  load(image_of({2, 2}, {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 255, 0, 255}, {255, 0, 0, 255}}));
  EXPECT_TRUE(same_pixels(result("bc1"), *source));
}

INSTANTIATE_TEST_SUITE_P(Every, General, testing::ValuesIn(backends()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace gridlens
