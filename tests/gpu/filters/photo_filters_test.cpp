// The filters that photographs need: their definitions by example, and their kernels across tiles.
#include "gpu/filters/convolve/convolve.hpp"
#include "tests/support/float_kernels.hpp"

namespace gridlens {
namespace {

class PhotoFilters : public FloatKernels {
 protected:
  /// Each of the steps under every border, on pictures with and without alpha.
  void expect_near_on(Size least, Size most, std::initializer_list<const char*> steps) {
    for (const char* const words : steps) {
      for (int round = 0; round < 6 && !HasFailure(); ++round) {
        load(blotches({pick(least.width, most.width), pick(least.height, most.height)}, chance(2)));
        Settings settings = from_flags(words);
        set_border(settings, round);
        if (chance(5)) settings.rounding = static_cast<Rounding>(pick(1, 3));
        expect_near_codes(settings);
      }
    }
  }

  /// Noise alone blurs to grey, under any weights. This has hard edges at every scale too.
  Image blotches(Size size, bool alpha) {
    Image image = random_image(size, alpha, static_cast<u32>(pick(0, 9999)));
    for (int blotch = 0; blotch < 12; ++blotch) {
      const auto extreme = [&] { return static_cast<u8>(chance(2) ? 255 : 0); };
      const Rgba colour{extreme(), extreme(), extreme(), alpha ? extreme() : u8{255}};
      const Index corner{pick(0, size.width - 1), pick(0, size.height - 1)};
      const int width = pick(1, (size.width - corner.x + 1) / 2);
      for (int y = pick(corner.y, size.height - 1); y >= corner.y; --y) {
        std::fill_n(&image(corner.x, y), width, colour);
      }
    }
    return image;
  }

  /// The reds of a result, from a picture of greys.
  std::vector<int> reds(Size size, std::initializer_list<int> greys, const char* flags) {
    Image image(size);
    for (int i = 0; const int grey : greys) {
      const auto code = static_cast<u8>(grey);
      image(i % size.width, i / size.width) = {code, code, code, 255};
      ++i;
    }
    load(std::move(image));
    const Image made = produce(from_flags(flags)).image;
    std::vector<int> all;
    for (int y = 0; y < made.height(); ++y) {
      std::ranges::transform(made.row(y), std::back_inserter(all), &Rgba::r);
    }
    return all;
  }
};

using Reds = std::vector<int>;

TEST_P(PhotoFilters, DoWhatTheManualSays) {
  EXPECT_EQ(reds({3, 2}, {1, 2, 3, 4, 5, 6}, "--rotate 90"), (Reds{4, 1, 5, 2, 6, 3}));
  EXPECT_EQ(reds({3, 2}, {1, 2, 3, 4, 5, 6}, "--rotate -90"), (Reds{3, 6, 2, 5, 1, 4}));
  EXPECT_EQ(reds({3, 2}, {1, 2, 3, 4, 5, 6}, "--crop 9x9+1+0 --flip h"), (Reds{2, 1, 5, 4}));
  EXPECT_EQ(reds({4, 1}, {5, 10, 30, 200}, "--levels 10,61"), (Reds{0, 0, 100, 255}));
  EXPECT_EQ(reds({3, 1}, {10, 30, 61}, "--levels auto"), (Reds{0, 100, 255}));
  EXPECT_EQ(reds({3, 1}, {64, 128, 200}, "--contrast 1 --round down"), (Reds{0, 128, 255}));
  EXPECT_EQ(reds({1, 1}, {137}, "--warmth 2"), (Reds{188}));
  EXPECT_EQ(reds({5, 1}, {7, 7, 8, 90, 91}, "--equalise"), (Reds{0, 0, 85, 170, 255}));
  EXPECT_EQ(reds({5, 1}, {1, 200, 3, 4, 0}, "--median 1"), (Reds{1, 3, 4, 3, 0}));
  EXPECT_EQ(reds({3, 1}, {10, 20, 40}, R"(--convolve "0 0 1")"), (Reds{20, 40, 40}));
  EXPECT_EQ(reds({3, 1}, {10, 20, 40}, "--edges"), (Reds{10, 30, 20}));
  EXPECT_EQ(reds({5, 1}, {0, 0, 200, 0, 0}, "--gaussian 1 --border zero"),
            (Reds{4, 19, 32, 19, 4}));
  EXPECT_EQ(reds({4, 1}, {100, 100, 200, 200}, "--sharpen 1 --border clamp"),
            (Reds{94, 70, 230, 206}));
}

TEST_P(PhotoFilters, ASlantTurnsClockwiseAndLeavesNoCorner) {
  Image halves = flat_image({200, 100}, {0, 0, 0, 255});
  for (int y = 0; y < 50; ++y) std::ranges::fill(halves.row(y), Rgba{255, 0, 0, 255});
  load(std::move(halves));
  const Image made = result("rotate=10");
  EXPECT_EQ(made.size(), (Size{150, 75}));
  EXPECT_EQ(made(0, 37).r, 0);
  EXPECT_EQ(made(149, 37).r, 255);
}

TEST_P(PhotoFilters, LeaveAFlatPictureFlat) {
  for (const int grey : {0, 1, 127, 200, 255}) {
    const Rgba colour{static_cast<u8>(grey), 77, static_cast<u8>(255 - grey), 255};
    load(flat_image({300, 70}, colour));
    for (const char* const words :
         {"gaussian=0.8", "gaussian=3.3", "gaussian=7", "gaussian=9", "gaussian=100", "sharpen=5",
          "sharpen=5,4", "sharpen=5,20", "fit=77", "fit=3", "rotate=7", "convolve=smooth",
          "gaussian=2 round=zero", "fit=77 round=up"}) {
      const Image made = result(words);
      EXPECT_TRUE(same_pixels(made, flat_image(made.size(), colour))) << words;
    }
    load(flat_image({30, 7}, {colour.r, colour.r, colour.r, 255}));
    for (const char* const words :
         {"levels=auto", "equalise", "saturation=4 round=down", "equalise precision=f32"}) {
      EXPECT_TRUE(same_pixels(result(words), *source)) << words;
    }
  }
}

TEST_P(PhotoFilters, APictureSmallerThanTheWindowStaysFlat) {
  for (int i = 0; i < 36; ++i) {
    load(flat_image({1 + (i % 6 * 3), 1 + (i / 6)}, {200, 255, 3, 255}));
    for (const char* const words :
         {"gaussian=1", "gaussian=2", "gaussian=4", "gaussian=30", "sharpen=5,4", "median=5"}) {
      EXPECT_TRUE(same_pixels(result(words), *source)) << source->size() << ' ' << words;
    }
  }
}

TEST_P(PhotoFilters, ShrinkingDoesNotAlias) {
  Image stripes({600, 8});
  for (int i = 0; i < stripes.size().area(); ++i) {
    stripes(i % 600, i / 600) = {static_cast<u8>(i % 2 * 255), 0, 0, 255};
  }
  load(std::move(stripes));
  const Image small = result("resize=127x");
  EXPECT_EQ(small.size(), (Size{127, 2}));
  for (int x = 3; x < 124; ++x) EXPECT_NEAR(small(x, 1).r, 127.5, 1) << x;
}

TEST_P(PhotoFilters, GaussiansAreWithinACodeAcrossTiles) {
  expect_near_on(
      {280, 100}, {420, 140},
      {"--gaussian 0.6", "--gaussian 2", "--gaussian 4", "--gaussian 4.1", "--gaussian 7.5",
       "--gaussian 17", "--sharpen 5", "--sharpen 5,3", "--sharpen 5,9"});
  expect_near_on(
      {1, 1}, {9, 9},
      {"--gaussian 1", "--gaussian 4", "--gaussian 5", "--gaussian 100", "--sharpen 5,4"});
  expect_near_on({100, 60}, {200, 90}, {"--gaussian 100"});
}

TEST_P(PhotoFilters, LanczosIsWithinACodeAtEveryRatio) {
  expect_near_on({280, 150}, {420, 260},
                 {"--resize 99%", "--resize 50%", "--resize 23%", "--fit 40", "--fit 9",
                  "--resize 500x20", "--shift 30.3,-70.6 --sample lanczos"});
  expect_near_on({1, 1}, {30, 30},
                 {"--fit 1", "--resize 450% --sample lanczos", "--resize 50% --shift 900,-400.5"});
}

TEST_P(PhotoFilters, StencilsAndSlantsAreRightAcrossTiles) {
  expect_near_on({270, 70}, {600, 110},
                 {"--convolve emboss", "--edges", "--rotate 1.5", "--rotate -130"});
  for (int round = 0; round < 30 && !HasFailure(); ++round) {
    const bool large = round % 3 == 0;
    load(blotches({large ? pick(270, 300) : pick(1, 20), large ? pick(100, 110) : pick(1, 20)},
                  chance(2)));
    filters::convolve::Matrix matrix{{(2 * pick(0, 7)) + 1, (2 * pick(0, chance(2) ? 3 : 7)) + 1},
                                     {}};
    if (chance(2)) matrix.size.width = std::min(matrix.size.width, 7);
    double magnitude = 1;
    for (int i = 0; i < matrix.size.area(); ++i) {
      magnitude += std::abs(matrix.numbers((i % matrix.size.width) - (matrix.size.width / 2),
                                           (i / matrix.size.width) - (matrix.size.height / 2)) =
                                pick(-999, 999));
    }
    matrix.divisor = magnitude / (chance(2) ? 32 : 3);
    Settings settings = Settings::of(filters::convolve::Values::of(matrix));
    set_border(settings, round % 5);
    expect_near_codes(settings);
    settings = settings_of(fmt::format("median={}", 1 + (round % 5)));
    set_border(settings, pick(0, 5));
    EXPECT_TRUE(same_pixels(produce(settings).image, exact_result(*source, settings)))
        << context(settings);
  }
}

TEST_P(PhotoFilters, MovesAndCurvesInOnePassEqualTheirSteps) {
  for (int round = 0; round < 40 && !HasFailure(); ++round) {
    load(random_image({pick(20, 300), pick(20, 150)}, chance(2), static_cast<u32>(round)));
    const std::string moves =
        fmt::format("rotate={} flip={} crop={}x{}+{}+{}", 90 * pick(0, 3), chance(2) ? "h" : "v",
                    pick(1, 300), pick(1, 300), (4 * pick(0, 1)) + pick(0, 1), pick(0, 9));
    const std::string tone =
        fmt::format("exposure=0.4 warmth=-0.5 saturation={}", chance(2) ? 1 : 1.7);
    const Settings all = settings_of(fmt::format("{} levels=20,230 {}", moves, tone));
    ASSERT_EQ(plan_for_gpu(all, describe(*source), kH100).passes().size(), 1);
    const Image whole = produce(all).image;
    const Image moved = exact_result(*source, settings_of(moves));
    EXPECT_TRUE(same_pixels(result(moves), moved)) << moves;
    load(moved.clone());
    load(result("levels=20,230"));
    expect_near_codes(settings_of(tone));
    EXPECT_TRUE(same_pixels(whole, result(tone))) << context(all);
  }
}

TEST_P(PhotoFilters, MeasuresTakeEveryTileAndNoClearPixel) {
  for (int round = 0; round < 8; ++round) {
    Image image = random_image({pick(300, 500), pick(200, 300)}, true, static_cast<u32>(round));
    for (int y = 0; y < image.height(); ++y) {
      for (Rgba& p : image.row(y)) {
        if (p.a > 0) {
          p = {static_cast<u8>(100 + (p.r / 8)), static_cast<u8>(90 + (p.g * p.g / 2000)), 120,
               p.a};
        }
      }
    }
    image(image.width() - 1, image.height() - 1) = {60, 130, 190, 1};
    load(std::move(image));
    const std::string rounding =
        fmt::format(" round={}", kRoundingNames.at(static_cast<std::size_t>(round % 4)));
    EXPECT_TRUE(same_pixels(result("levels=auto" + rounding), result("levels=60,190" + rounding)));
    EXPECT_TRUE(same_pixels(result("equalise" + rounding),
                            exact_result(*source, settings_of("equalise" + rounding))));
    for (const char* const words : {"levels=auto precision=f32", "equalise precision=f32"}) {
      expect_near_floats(settings_of(words));
    }
  }
}

TEST_P(PhotoFilters, OddFloatsStayInTheirWindowsAndOutOfTheLevels) {
  Image image = flat_floats({90, 40}, 0.25F);
  image.floats()(10, 20)[0] = std::numeric_limits<float>::quiet_NaN();
  image.floats()(50, 10)[1] = std::numeric_limits<float>::infinity();
  image.floats()(70, 30) = Colour{2.25F, -0.75F, 1, 1};
  load(std::move(image));
  for (const char* const words :
       {"gaussian=1", "convolve=laplace", "levels=auto", "exposure=2", "rotate=180"}) {
    expect_near_floats(settings_of(words));
  }
  for (const char* const words : {"median=1", "median=2", "median=3", "median=1 precision=f16"}) {
    EXPECT_TRUE(near(result(words), float64_result(flat_floats({90, 40}, 0.25F), {}), 0)) << words;
  }
}

TEST_P(PhotoFilters, TakeTheLongestSides) {
  for (const Size size : {Size{kMaxSide, 1}, Size{2, kMaxSide}}) {
    load(random_image(size, false, 1));
    for (const char* const words :
         {"rotate=270", "gaussian=1", "gaussian=4.5", "fit=500", "median=1", "edges", "equalise"}) {
      expect_near_codes(settings_of(words));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Every, PhotoFilters, testing::ValuesIn(every_backend()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace gridlens
