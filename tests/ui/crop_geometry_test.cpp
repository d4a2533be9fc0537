// Dragging a crop.
#include "ui/steps/crop_geometry.hpp"
#include <gtest/gtest.h>
#include <random>

namespace gridlens {
namespace {

using ui::dragged;

TEST(CropGeometry, ASideFollowsThePointerAndTheOthersStay) {
  const Region crop{{10, 20}, {40, 30}};
  EXPECT_EQ(dragged(crop, {-1, 0}, {5, 9}, 0, {100, 80}), (Region{{15, 20}, {35, 30}}));
  EXPECT_EQ(dragged(crop, {1, 1}, {500, -40}, 0, {100, 80}), (Region{{10, 10}, {90, 10}}));
  EXPECT_EQ(dragged(crop, {}, {500, -5}, 0, {100, 80}), (Region{{60, 15}, {40, 30}}));
  EXPECT_EQ(dragged(crop, {1, 1}, {500, 0}, 1, {100, 80}), (Region{{10, 20}, {60, 60}}));
  EXPECT_EQ(ui::with_ratio(crop, 2), (Region{{10, 25}, {40, 20}}));
}

TEST(CropGeometry, AnyDragStaysInThePictureAndKeepsItsRatio) {
  std::mt19937 random(1);
  const auto pick = [&](int least, int most) {
    return std::uniform_int_distribution(least, most)(random);
  };
  for (int round = 0; round < 3000 && !HasFailure(); ++round) {
    const Size picture{pick(1, 300), pick(1, 300)};
    const Index corner{pick(0, picture.width - 1), pick(0, picture.height - 1)};
    const double ratio = pick(0, 6) / 3.;
    const Region crop = ui::with_ratio(
        {corner, {pick(1, picture.width - corner.x), pick(1, picture.height - corner.y)}}, ratio);
    const auto [at, size] = dragged(crop, {pick(-1, 1), pick(-1, 1)},
                                    {1. * pick(-400, 400), 1. * pick(-400, 400)}, ratio, picture);
    EXPECT_TRUE(at.x >= 0 && at.y >= 0 && size.width > 0 && size.height > 0 &&
                at.x + size.width <= picture.width && at.y + size.height <= picture.height);
    if (ratio > 0) {
      EXPECT_NEAR(size.width, size.height * ratio, 2);
    }
  }
}

}  // namespace
}  // namespace gridlens
