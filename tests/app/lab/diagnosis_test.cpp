// The check of another program's picture.
#include <random>
#include <sstream>

#include "app/lab/diagnosis/diagnosis.hpp"
#include "app/lab/diagnosis/evidence.hpp"
#include "gpu/core/parameters.hpp"
#include "tests/support/lab.hpp"

namespace gridlens {
namespace {

using testing::HasSubstr;

Verdict verdict_of(const Image& source, const Settings& settings, Image result, int tolerance = 1) {
  return diagnose({std::make_shared<const Image>(source.clone()), settings,
                   std::make_shared<const Image>(std::move(result)), tolerance, nullptr, true});
}

std::string cause_of(const Image& source, const Settings& settings, Image result,
                     int tolerance = 1) {
  const Verdict verdict = verdict_of(source, settings, std::move(result), tolerance);
  return verdict.cause ? name_of(*verdict.cause, kCauseNames) : "right";
}

/// A seeded picture and chain, with a grey and a blur in it.
class Diagnosis : public testing::TestWithParam<u32> {
 protected:
  void SetUp() override {
    weights = filters::grey::kPresets.at(static_cast<std::size_t>(pick(0, 2))).weights;
    radius = pick(1, 4);
    transposes = pick(0, 1) == 1;
    put_step(settings, weights);
    put_step(settings, BlurValues{radius});
    put_step(settings, filters::transpose::Values{}, transposes);
    // Noise on slopes, so that a blur leaves something to tell mistakes by.
    const Image noise = random_image(
        {(16 * pick(4, 7)) + pick(2, 15), (16 * pick(2, 3)) + pick(2, 15)}, false, GetParam());
    source = drawn(noise.size(), [&](int x, int y) {
      const Rgba p = noise(x, y);
      return Rgba{static_cast<u8>((p.r / 2) + x), static_cast<u8>((p.g / 2) + (2 * y)), p.b, 255};
    });
    right = exact_result(source, settings);
  }

  int pick(int least, int most) { return std::uniform_int_distribution(least, most)(random); }

  /// The cause that is found for the result of other settings, truncated as a student's is.
  template <class Change>
  std::string cause_with(Change change) {
    Settings other = settings;
    other.rounding = Rounding::kZero;
    change(other);
    return cause_of(source, settings, exact_result(source, other));
  }

  template <class Pixel>
  std::string cause_drawn(Pixel pixel) {
    return cause_of(source, settings, drawn(right.size(), pixel));
  }

  std::minstd_rand random{GetParam()};
  Settings settings;
  GreyWeights weights;
  int radius = 0;
  bool transposes = false;
  Image source, right;
};
INSTANTIATE_TEST_SUITE_P(, Diagnosis, testing::Range(1U, 13U));

TEST_P(Diagnosis, FindsEachMistakeInAChain) {
  SCOPED_TRACE(to_flags(settings));
  EXPECT_EQ(cause_of(source, settings, right.clone(), 0), "right");
  EXPECT_THAT(cause_with([](Settings&) {}), testing::AnyOf("right", "rounding"));
  EXPECT_EQ(cause_with([&](Settings& s) { put_step(s, BlurValues{radius + pick(1, 30)}); }),
            "wrong_radius");
  EXPECT_EQ(cause_with([&](Settings& s) { set_border(s, pick(1, 5)); }), "wrong_border");
  EXPECT_EQ(cause_with([&](Settings& s) {
              put_step(s, GreyWeights{{0.1F * static_cast<float>(pick(4, 6)), 0.25F, 0.1F}});
            }),
            "wrong_weights");
  EXPECT_EQ(cause_with([&](Settings& s) {
              put_step(s, GreyWeights{{weights.rgb[2], weights.rgb[1], weights.rgb[0]}});
            }),
            "swapped_channels");
  EXPECT_EQ(
      cause_with([&](Settings& s) { put_step(s, filters::transpose::Values{}, !transposes); }),
      "swapped_axes");
  EXPECT_EQ(cause_with([](Settings& s) { put_step(s, PoolValues{}); }), "wrong_size");
  EXPECT_EQ(cause_of(source, settings, source.clone()), "unchanged");
  EXPECT_EQ(cause_drawn([&](int x, int y) { return right(right.width() - 1 - x, y); }), "flipped");
  for (const Rgba left : {Rgba{0, 0, 0, 255}, Rgba{205, 205, 205, 205}}) {
    EXPECT_EQ(cause_drawn([&](int x, int y) {
                return x < right.width() / 16 * 16 && y < right.height() / 16 * 16 ? right(x, y)
                                                                                   : left;
              }),
              "floored_grid");
  }
}

TEST_P(Diagnosis, FindsTheWeightsOfAGreyThatWrapped) {
  settings = Settings::of(weights);
  const std::array tenths{pick(7, 12), pick(7, 12), pick(-9, -3) * (pick(0, 1) == 0 ? 1 : -1)};
  const Verdict verdict = verdict_of(
      source, settings, drawn(source.size(), [&](int x, int y) {
        const Rgba p = source(x, y);
        const auto grey =
            static_cast<u8>(((tenths[0] * p.r) + (tenths[1] * p.g) + (tenths[2] * p.b)) / 10);
        return Rgba{grey, grey, grey, 255};
      }));
  EXPECT_EQ(verdict.cause, Cause::kWrongWeights);
  std::istringstream said(verdict.sentence.substr(verdict.sentence.find("about ") + 6));
  for (const int tenth : tenths) {
    double weight = 0;
    (said >> weight).ignore();
    EXPECT_NEAR(weight, tenth / 10., 0.005) << verdict.sentence;
  }
}

TEST_P(Diagnosis, OldMemoryBeyondWholeBlocksIsDescribedAndNotNamed) {
  const Image noise = random_image(right.size(), false, 99);
  const auto verdict_with_rows = [&](int rows) {
    return verdict_of(source, settings, drawn(right.size(), [&](int x, int y) {
                        return y < rows ? right(x, y) : noise(x, y);
                      }));
  };
  const Verdict verdict = verdict_with_rows(right.height() / 16 * 16);
  EXPECT_EQ(verdict.cause, Cause::kUnknown);
  EXPECT_THAT(verdict.sentence,
              HasSubstr(fmt::format("only in the last {} rows", right.height() % 16)));
  EXPECT_THAT(verdict.sentence, HasSubstr("either the grid size was rounded down"));
  EXPECT_THAT(verdict_with_rows(7).sentence, testing::Not(HasSubstr("blocks")));
}

TEST_P(Diagnosis, FindsAFlooredGridOverBottomUpRows) {
  const int left = right.height() % 16;
  const Verdict verdict = verdict_of(source, settings, drawn(right.size(), [&](int x, int y) {
                                       return y < left ? Rgba{0, 0, 0, 255} : right(x, y);
                                     }));
  EXPECT_EQ(verdict.cause, Cause::kFlooredGrid);
  EXPECT_THAT(verdict.sentence,
              HasSubstr(fmt::format("as a BMP stores its rows, the last {} rows", left)));
}

TEST_P(Diagnosis, NamesNoWeightsOnATintedPicture) {
  settings = settings_of("grey=bt601");
  const double tint = pick(6, 10) / 10.;
  const Image tinted = drawn(source.size(), [&](int x, int y) {
    const u8 level = source(x, y).b;
    return Rgba{level, static_cast<u8>(level * tint), static_cast<u8>(level * tint * tint), 255};
  });
  for (const char* const typed : {"grey=pmpp round=zero", "grey=0.299,0.578,0.114 round=zero"}) {
    const Verdict verdict = verdict_of(tinted, settings, exact_result(tinted, settings_of(typed)));
    EXPECT_EQ(verdict.cause, Cause::kWrongWeights) << verdict.sentence;
    EXPECT_THAT(verdict.sentence, HasSubstr("too few colours to tell"));
  }
}

/// A model that truncates lies within the tolerance of such a result, whatever else it does.
TEST_P(Diagnosis, AResultThatIsALittleDarkIsBlamedOnNothing) {
  source = drawn(source.size(), [](int x, int y) {
    return Rgba{static_cast<u8>(20 + (x / 5)), static_cast<u8>(20 + (y / 4)),
                static_cast<u8>(20 + ((x + y) / 9)), 255};
  });
  for (const std::string stage : {"grey=bt601", "blur=2", "pool=3"}) {
    const Image truncated = exact_result(source, settings_of(stage + " round=zero"));
    const Verdict verdict =
        verdict_of(source, settings_of(stage), drawn(truncated.size(), [&](int x, int y) {
                     const Rgba p = truncated(x, y);
                     return Rgba{static_cast<u8>(p.r - 1), static_cast<u8>(p.g - 1),
                                 static_cast<u8>(p.b - 1), 255};
                   }));
    EXPECT_THAT(verdict.sentence, HasSubstr("no known mistake fits")) << stage;
  }
}

TEST_P(Diagnosis, NeverGuesses) {
  const Image noise = random_image(right.size(), false, 99);
  const int width = right.width();
  const int height = right.height();
  const Rgba black{0, 0, 0, 255};
  EXPECT_EQ(cause_drawn([&](int x, int y) { return noise(x, y); }), "unknown");
  EXPECT_EQ(cause_drawn([&](int, int) { return black; }), "unknown");
  EXPECT_EQ(
      cause_drawn([&](int x, int y) { return x + y == 0 ? Rgba{255, 0, 0, 255} : right(x, y); }),
      "unknown");
  EXPECT_EQ(cause_drawn([&](int x, int y) { return y == height / 2 ? black : right(x, y); }),
            "unknown");
  EXPECT_EQ(cause_drawn([&](int x, int y) { return right((x + 7) % width, y); }), "unknown");
  // A known mistake, but for one pixel.
  EXPECT_EQ(cause_drawn([&](int x, int y) {
              return x == 9 && y == 9 ? Rgba{255, 0, 0, 255} : right(x, height - 1 - y);
            }),
            "unknown");
}

TEST(DiagnosisOfAFile, ASquareIsNoFlooredGridOfLongBlocks) {
  const Image source = random_image({384, 256}, false, 1);
  const Image square = drawn(
      source.size(), [&](int x, int y) { return x < 256 ? source(x, y) : Rgba{0, 0, 0, 255}; });
  EXPECT_EQ(cause_of(source, {}, square.clone()), "swapped_axes");
}

TEST(DiagnosisOfAFile, WeightsThatAreNearlyRightAreNotGivenThePresetsName) {
  const Image source = random_image({106, 74}, false, 1);
  Image result = exact_result(source, settings_of("grey=0.2975,0.5855,0.1125 round=zero"));
  EXPECT_THAT(verdict_of(source, settings_of("grey=bt601"), std::move(result)).sentence,
              HasSubstr("close to 0.299, 0.587, 0.114 (bt601), but not close enough"));
}

TEST_F(Lab, CheckTakesAnyProgramsFile) {
  for (const std::string name : {"out.bmp", "out.ppm", "out.pgm"}) {
    save_image(exact_result(source, settings_of("grey=pmpp round=zero")), folder / name);
    const Finished finished = gridlens({"check", "in.png", name, "--grey", "pmpp"});
    EXPECT_EQ(finished.status, 0);
    EXPECT_EQ(finished.out, name + ": right: every pixel is right, to within 1\n");
  }
  Image result = source.clone();
  result(3, 2).g ^= 0x80U;
  save_image(result, folder / "out.ppm");
  const Finished finished = gridlens({"check", "in.png", "out.ppm", "--json", "--map", "map.png"});
  const Json report = Json::parse(finished.out);
  EXPECT_EQ(finished.status, 3);
  EXPECT_EQ(report["match"], false);
  EXPECT_EQ(report["cause"], "unknown");
  EXPECT_EQ(report["max_error"], 128);
  EXPECT_EQ(report["wrong_pixels"], 1);
  EXPECT_NEAR(report["mean_error"].get<double>(), 128. / (4 * 106 * 74), 1e-6);
  const Picture map = load_picture(folder / "map.png");
  EXPECT_EQ((*map.image)(3, 2), (Rgba{240, 228, 66, 255}));
  EXPECT_LT((*map.image)(2, 2).r, 64);
  EXPECT_EQ(gridlens({"check", "in.png", "out.ppm", "--tolerance", "128"}).status, 0);
  expect_failure({"check", "in.png", "missing.bmp"}, 1, "cannot open 'missing.bmp'");
  write_text(folder / "out.ppm", "P6 106 74 255 short");
  const Finished broken = gridlens({"check", "in.png", "out.ppm", "--json"});
  EXPECT_EQ(broken.status, 1);
  EXPECT_EQ(Json::parse(broken.out)["fault"], "unreadable");
}

TEST_F(Lab, CheckSaysWhatIsAmissWithAFile) {
  save_image(source, folder / "out.jpg");
  EXPECT_THAT(gridlens({"check", "in.png", "out.jpg"}).out, HasSubstr("the file is a JPEG"));
  save_image(drawn(source.size(), [](int, int) { return Rgba{0, 0, 0, 255}; }), folder / "out.jpg");
  EXPECT_THAT(gridlens({"check", "in.png", "out.jpg"}).out, HasSubstr("every pixel is 0 0 0 255"));
  save_image(drawn(source.size(),
                   [&](int x, int y) { return y < 25 ? source(x, y) : Rgba{0, 0, 0, 255}; }),
             folder / "out.bmp");
  EXPECT_THAT(gridlens({"check", "in.png", "out.bmp"}).out,
              HasSubstr("right for its first 25 rows, and the rest looks unwritten"));
  std::filesystem::resize_file(folder / "out.bmp",
                               std::filesystem::file_size(folder / "out.bmp") - (2UL * 74));
  expect_failure({"check", "in.png", "out.bmp"}, 1, "its rows are not padded");
}

TEST_F(Commands, CheckKnowsOfTransparency) {
  const auto save_without_alpha = [&](Image image, const char* name) {
    for (int y = 0; y < image.height(); ++y) {
      for (Rgba& pixel : image.row(y)) pixel.a = 255;
    }
    save_image(image, folder / name);
  };
  save_without_alpha(exact_result(source, settings_of("blur=1")), "out.ppm");
  EXPECT_THAT(gridlens({"check", "in.png", "out.ppm", "--blur", "1"}).out,
              HasSubstr("right in colour; the file has no transparency"));
  save_without_alpha(source.clone(), "opaque.ppm");
  ASSERT_EQ(gridlens({"render", "opaque.ppm", "-o", "out.ppm", "--blur", "1"}).status, 0);
  EXPECT_THAT(gridlens({"check", "in.png", "out.ppm", "--blur", "1"}).out,
              HasSubstr("weights each colour by its alpha"));
}

}  // namespace
}  // namespace gridlens
