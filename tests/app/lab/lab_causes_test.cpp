// Right kernels, and a really wrong one for each cause.
#include "gpu/analysis/exercises.hpp"
#include "tests/support/lab.hpp"

namespace gridlens {
namespace {

using namespace student;
using testing::HasSubstr;

class LabCauses : public LabOn {
 protected:
  void expect_cause(const std::string& kernel, const Words& flags, const char* cause,
                    const char* words) {
    const Json report = check(kernel, flags);
    EXPECT_EQ(report["status"], 3) << report;
    EXPECT_EQ(report["cause"], cause) << report;
    EXPECT_THAT(report["message"].get<std::string>(), HasSubstr(words));
  }

  Words greyed{"--grey", "bt601"};
  Words blurred{"--blur", "3"};
};
INSTANTIATE_TEST_SUITE_P(, LabCauses, testing::Values("sim", "cuda"),
                         [](const auto& named) { return named.param; });

TEST_P(LabCauses, EachExerciseTakesItsAnswerAndNotItsStarter) {
  const std::array answers{remove_red(),
                           grey(),
                           blur(),
                           transpose(),
                           tiled_transpose(),
                           pool(),
                           through_a_tile(blur()),
                           convolve(),
                           through_a_tile(convolve()),
                           histogram(),
                           reduce(),
                           scan()};
  ASSERT_EQ(answers.size(), exercises().size());
  for (std::size_t i = 0; i < answers.size(); ++i) {
    const Words flags{"--exercise", exercises()[i].name};
    const Json right = check(answers[i], flags);
    EXPECT_EQ(right["status"], 0) << right;
    EXPECT_EQ(right["backend"], backend);
    EXPECT_EQ(right["trials"].size(), exercises()[i].technique == Technique::kAny ? 10 : 7);
    EXPECT_EQ(right["warnings"], Json::array());
    const Json begun = check(gridlens({"starter", exercises()[i].name}).out, flags);
    EXPECT_EQ(begun["status"], 3) << begun;
    EXPECT_EQ(begun["warnings"], Json::array());
  }
}

TEST_P(LabCauses, AKernelGivesTheReferencesBytes) {
  ASSERT_EQ(render(blur(), {"--blur", "4", "--block", "32x4"}).status, 0);
  expect_result("out.png", "blur=4 round=zero");
  ASSERT_EQ(render(tiled_transpose(), {"--transpose", "--block", "32x32"}).status, 0);
  expect_result("out.png", "transpose");
  ASSERT_EQ(render(pool(), {"--pool", "5"}).status, 0);
  expect_result("out.png", "pool=5 round=zero");
}

TEST_P(LabCauses, FlooredGrid) {
  const std::string floored = changed(grey(), "  if (x >= width || y >= height)",
                                      "  if (blockIdx.y >= height / blockDim.y || x >= width)");
  expect_cause(floored, greyed, "floored_grid",
               "the last 10 rows were never written: it is as if the grid size was rounded down");
  ASSERT_EQ(render(floored, greyed).status, 0);
  ASSERT_EQ(gridlens({"render", "out.png", "-o", "out.ppm"}).status, 0);
  EXPECT_THAT(gridlens(Words{"check", "in.png", "out.ppm"} + greyed).out,
              HasSubstr("the last 10 rows were never written: the grid size was rounded down"));
  EXPECT_EQ(check(floored, greyed)["unwritten_pixels"], 10 * 106);
  expect_cause(changed(changed(pool(), "(width + radius - 1)", "width"), "y * radius >= height",
                       "y >= height / radius"),
               {"--pool", "4"}, "floored_grid", "written 26 pixels long, not 27");
  expect_cause(changed(pool(), "y * radius >= height", "y >= height / radius"),
               {"--pool", "4", "--size", "104x74"}, "floored_grid",
               "the last row was never written");
}

TEST_P(LabCauses, SwappedAxes) {
  expect_cause(changed(grey(), "out[y * width + x]", "out[x * height + y]"), greyed, "swapped_axes",
               "transposed");
  expect_cause(changed(grey(), "in[y * width + x]", "in[x * height + y]"), greyed, "swapped_axes",
               "width and height are swapped");
  expect_cause(changed(grey(), "  if (x >= width", "  int t = x; x = y; y = t;\n  if (x >= width"),
               greyed, "swapped_axes", "the last 26 columns were never written");
  const std::string misread = changed(grey(), "in[y * width", "in[y * height");
  expect_cause(misread, greyed, "swapped_axes", "the input was read with rows of the wrong length");
  expect_cause(changed(grey(), "out[y * width", "out[y * height"), greyed, "swapped_axes",
               "the result was written with");
  expect_cause(changed(misread, "out[y * width", "out[y * height"), greyed, "swapped_axes",
               "read and written with");
  expect_cause(kernel("if (x < height && y < width) out[y * height + x] = in[x * width + y];"),
               {"--transpose"}, "swapped_axes", "the grid covers the input");
}

TEST_P(LabCauses, SwappedAxesInATile) {
  const Words flags{"--exercise", "tiled-transpose"};
  expect_cause(changed(tiled_transpose(), "= tile[threadIdx.x][threadIdx.y]",
                       "= tile[threadIdx.y][threadIdx.x]"),
               flags, "swapped_axes", "swap threadIdx.x and threadIdx.y");
  expect_cause(changed(tiled_transpose(), "  if (u < height", "  u = x, v = y;\n  if (u < height"),
               flags, "swapped_axes", "swap blockIdx.x and blockIdx.y");
}

TEST_P(LabCauses, ASwappedBoundsCheckIsNoFlooredGrid) {
  const std::string swapped =
      changed(grey(), "x >= width || y >= height", "x >= height || y >= width");
  const Words flags{"--grey", "bt601", "--size", "96x64"};
  expect_cause(swapped, flags, "swapped_axes", "the last 32 columns were never written");
}

TEST_P(LabCauses, WrongBorder) {
  const std::string skip = "if (u < 0 || u >= width || v < 0 || v >= height) continue;";
  expect_cause(
      changed(blur(), skip, "u = min(max(u, 0), width - 1), v = min(max(v, 0), height - 1);"),
      blurred, "wrong_border", "border clamp, not shrink");
  expect_cause(changed(blur(), "  out[", "  n = (2 * radius + 1) * (2 * radius + 1);\n  out["),
               blurred, "wrong_border", "counted as black");
  expect_cause(
      changed(blur(), skip, "if (u <= 0 || u >= width || v <= 0 || v >= height) continue;"),
      blurred, "wrong_border", "only the border is wrong");
  expect_cause(changed(blur(), skip, "if (u < 0 || u >= width || v < 0 || v >= height) return;"),
               blurred, "wrong_border", "never written");
  expect_cause(changed(pool(), "  out[", "  n = radius * radius;\n  out["), {"--pool", "4"},
               "wrong_border", "a whole cell's count");
  expect_cause(changed(pool(), "min((x + 1) * radius, width)", "min((x + 1) * radius, width - 1)"),
               {"--pool", "4"}, "wrong_border",
               "only the cells that the picture's edge cuts short");
  expect_cause(changed(blur(), "u >= width || v < 0 || v >= height",
                       "u >= width - 1 || v < 0 || v >= height - 1"),
               blurred, "wrong_border", "the last row and column were left out");
}

TEST_P(LabCauses, WrongRadius) {
  expect_cause(changed(blur(), "  int n = 0;", "  int n = 0;\n  radius /= 2;"), blurred,
               "wrong_radius", "radius is 1, not 3");
  expect_cause(
      changed(changed(blur(), "dy <= radius", "dy < radius"), "dx <= radius", "dx < radius"),
      blurred, "wrong_radius", "from -3 to 2");
  expect_cause(changed(blur(), "dx <= radius", "dx < radius"), blurred, "wrong_radius",
               "from -3 to 2 along x");
  expect_cause(changed(changed(pool(), "(y + 1) * radius,", "(y + 1) * radius + 1,"),
                       "(x + 1) * radius,", "(x + 1) * radius + 1,"),
               {"--pool", "4"}, "wrong_radius", "5 × 5 pixels, not 4 × 4");
  expect_cause(gridlens({"starter", "pool"}).out, {"--pool", "4"}, "wrong_radius",
               "only its first pixel");
}

TEST_P(LabCauses, WrongWeights) {
  const std::string sum = "0.299f * p.x + 0.587f * p.y + 0.114f * p.z";
  expect_cause(changed(grey(), sum, "(p.x + p.y + p.z) / 3"), greyed, "wrong_weights",
               "(mean), not");
  expect_cause(changed(grey(), sum, "0.5f * p.x + 0.2f * p.y + 0.1f * p.z"), greyed,
               "wrong_weights", "0.5, 0.2, 0.1, not 0.299, 0.587, 0.114");
  expect_cause(changed(grey(), sum, "p.x / 3 + p.y / 3 + p.z / 3"), greyed, "wrong_weights",
               "(mean), not 0.299, 0.587, 0.114 (bt601); also, each share was truncated");
  expect_cause(changed(grey(), sum, "(int)(0.21f * p.x + 0.71f * p.y + 0.7f * p.z)"), greyed,
               "wrong_weights",
               "0.21, 0.71, 0.7, not 0.299, 0.587, 0.114 (bt601), so the grey overflowed");
  expect_cause(changed(grey(), "0.114f", "0.144f"), greyed, "wrong_weights",
               "blue's weight is about 0.144, not 0.114");
  expect_cause(changed(grey(), sum, "int(2.99f * p.x + 0.587f * p.y + 0.114f * p.z)"), greyed,
               "wrong_weights", "red's weight is about 2.99, not 0.299, so");
  expect_cause(changed(grey(), sum, "(30 * p.x + 59 * p.y + 11 * p.z) / 100"), greyed,
               "wrong_weights", "about 0.3, 0.59, 0.11, not");
  expect_cause(changed(grey(), sum, "(76 * p.x + 150 * p.y + 29 * p.z) >> 8"), greyed,
               "wrong_weights", "about 0.297, 0.586, 0.113, not");
}

TEST_P(LabCauses, SwappedChannels) {
  expect_cause(changed(remove_red(), "p.x = 0", "p.z = 0"), {"--channels", "gb"},
               "swapped_channels", "red and blue");
  expect_cause(changed(blur(), "r / n, g / n", "g / n, r / n"), blurred, "swapped_channels",
               "red and green");
}

TEST_P(LabCauses, Overflow) {
  expect_cause(changed(blur(), "int r = 0", "unsigned char r = 0"), blurred, "overflow", "8 bits");
  expect_cause(changed(pool(), "int r = 0", "unsigned char r = 0"), {"--pool", "2"}, "overflow",
               "8 bits");
  const std::string sum = "0.299f * p.x + 0.587f * p.y + 0.114f * p.z";
  expect_cause(changed(grey(), sum, "p.x + p.y + p.z; v /= 3"), {"--grey", "mean"}, "overflow",
               "8 bits");
  expect_cause(changed(grey(), sum, "p.x + p.y"), {"--grey", "1,1,0"}, "overflow", "8 bits");
  expect_cause(changed(grey(), sum, "(unsigned short)(299 * p.x + 587 * p.y + 114 * p.z) / 1000"),
               greyed, "overflow", "16 bits");
  expect_cause(changed(blur(), "int r = 0", "signed char r = 0"), blurred, "overflow", "at 128");
}

TEST_P(LabCauses, ABrightTrialShowsASumThatIsTooSmall) {
  expect_cause(changed(blur(), "int r = 0", "short r = 0"), {"--exercise", "blur"}, "overflow",
               "on a bright picture, radius 9: a sum was kept in 16 bits");
  expect_cause(changed(blur(), "int r = 0", "unsigned short r = 0"), {"--exercise", "blur"},
               "overflow", "16 bits");
  expect_cause(changed(pool(), "int r = 0", "short r = 0"), {"--exercise", "pool"}, "overflow",
               "cell 18");
}

TEST_P(LabCauses, TheTrialsHaveWhiteAndAnExerciseHasAlpha) {
  const Words flags{"--exercise", "grey"};
  expect_cause(changed(grey(), "  out[", "  ++v;\n  out["), flags, "overflow",
               "on a bright picture: a grey outside 0 to 255");
  const std::string opaque = changed(grey(), "p.w", "255");
  expect_cause(opaque, flags, "unknown", "with transparency: the colours are right, and alpha");
  EXPECT_EQ(check(opaque, greyed)["status"], 0);
}

TEST_P(LabCauses, FlippedUnchangedAndRounding) {
  expect_cause(changed(grey(), "out[y *", "out[(height - 1 - y) *"), greyed, "flipped",
               "upside down");
  expect_cause(copy(), blurred, "unchanged", "the input");
  expect_cause(copy(), {"--transpose"}, "unchanged", "the input");
  expect_cause(blur(), {"--blur", "3", "--tolerance", "0"}, "rounding", "truncated");
}

TEST_P(LabCauses, WrongSize) {
  ASSERT_EQ(render(pool(), {"--pool", "3"}).status, 0);
  const Finished finished = gridlens({"check", "in.png", "out.png", "--pool", "2"});
  EXPECT_EQ(finished.status, 3);
  EXPECT_THAT(finished.out,
              HasSubstr("(wrong_size): the result is 36 × 25, and should be 53 × 37"));
}

TEST_P(LabCauses, OtherMistakesAreUnknown) {
  expect_cause(changed(grey(), "v, v, v, p.w", "v, v, 255 - v, p.w"), greyed, "unknown",
               "pixel (0, 0) is");
  expect_cause(changed(grey(), "p.w", "0"), greyed, "unknown", "alpha (.w) is not");
  expect_cause(changed(remove_red(), "p.x = 0", "p.w = 0"), {"--channels", "gb"}, "unknown",
               "pixel (0, 0) is");
  expect_cause(kernel(""), greyed, "unknown", "every pixel is 0 0 0 0");
}

TEST_P(LabCauses, AMistakeWithoutANameIsStillDescribed) {
  expect_cause(changed(grey(), "0.299f * p.x + 0.587f * p.y + 0.114f * p.z",
                       "int(0.299f * p.x) + int(0.587f * p.y) + int(0.114f * p.z)"),
               greyed, "unknown", "truncated before it was added");
  const auto divided_early = [](const std::string& right, const std::string& count) {
    return changed(changed(right, "r += p.x, g += p.y, b += p.z, ++n;",
                           "n = " + count + "; r += p.x / n, g += p.y / n, b += p.z / n;"),
                   "r / n, g / n, b / n", "r, g, b");
  };
  expect_cause(divided_early(blur(), "49"), blurred, "unknown", "divided before it was added");
  expect_cause(divided_early(pool(), "16"), {"--pool", "4"}, "unknown",
               "divided before it was added");
  expect_cause(changed(grey(), "in[y * width", "in[(y < height / 16 * 16 ? y : 0) * width"), greyed,
               "unknown", "only in the last 10 rows, which is what whole blocks leave over: see");
  expect_cause(changed(blur(), "  out[", "  n = radius * radius;\n  out["), blurred, "unknown",
               "a sum of up to 49 pixels was divided by 9");
  expect_cause(changed(pool(), "  out[", "  n = 1;\n  out["), {"--pool", "4"}, "unknown",
               "never divided");
  expect_cause(changed(blur(), "int n = 0", "int n = 1"), blurred, "unknown", "one more than");
  expect_cause(changed(grey(), "x >= width ||", "x >= width - 1 ||"), greyed, "unknown",
               "what was written is right, but the last column was never written");
  expect_cause(changed(grey(), "+ threadIdx.y", "+ threadIdx.x"), greyed, "unknown",
               "what was written is right, but some pixels were left out");
  expect_cause(changed(grey(), "v, v, v", "v, p.y, p.z"), greyed, "unknown", "is not grey");
}

TEST_P(LabCauses, AwkwardSizesShowWhatASquareHides) {
  const Words square{"--size", "64x64", "--exercise"};
  const Json unbounded =
      check(kernel("out[x * height + y] = in[y * width + x];"), square + Words{"transpose"});
  EXPECT_EQ(unbounded["fault"], "out_of_bounds");
  EXPECT_THAT(unbounded["message"].get<std::string>(),
              HasSubstr("right on this picture, but at 103 × 43"));
  expect_cause(changed(blur(), "  int n = 0;", "  int n = 0;\n  radius = 5;"),
               square + Words{"blur"}, "wrong_radius", "at 103 × 43, radius 2");
  expect_cause(transpose(), square + Words{"tiled-transpose"}, "technique", "__shared__");
}

}  // namespace
}  // namespace gridlens
