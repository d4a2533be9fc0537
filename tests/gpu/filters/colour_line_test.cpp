// The best-fit line through colours: the principal axis, and BC1.
#include "tests/support/float_kernels.hpp"

namespace gridlens {
namespace {

// The reference finds its axis by Jacobi's method.
TEST_P(FloatKernels, ThePrincipalGreyAgreesWithAnotherEigenSolver) {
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

TEST_P(FloatKernels, ThePrincipalAxisIsRightWhereEightPowerStepsFail) {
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

TEST_P(FloatKernels, MomentsDoNotOverflowOnBrightPictures) {
  Image bright = flat_image({kMaxSide, 9}, {255, 255, 255, 255});
  bright(40000, 3).b = 0;
  load(std::move(bright));
  EXPECT_NEAR(axis().direction[2], 1, 1e-6);
}

TEST_P(FloatKernels, Bc1IsTheSameEverywhereAndItsPixelsAreItsBlocks) {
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

TEST_P(FloatKernels, Bc1KeepsFlatBlocksAndTwoOfItsOwnColours) {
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

}  // namespace
}  // namespace gridlens
