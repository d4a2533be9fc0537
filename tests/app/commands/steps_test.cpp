// Steps, groups and regions, through the real program.
#include <fmt/format.h>

#include "gpu/core/parameters.hpp"
#include "tests/support/commands.hpp"

namespace gridlens {
namespace {

Words render_words() { return {"render", "in.png", "-o", "out.png"}; }

TEST_F(Commands, ThenStartsAGroupAndAGroupRunsInItsFixedOrder) {
  const Words flags{"--transpose",   "--blur",   "9",      "--blur",   "3",
                    "--then",        "--round",  "up",     "--region", "30x20+5+9",
                    "--border=zero", "--blur=4", "--then", "--then",   "--transpose",
                    "--gray",        "mean",     "--then"};
  ASSERT_EQ(gridlens(render_words() + flags).status, 0);
  expect_result("out.png",
                "blur=3 transpose then blur=4 border=zero region=30x20+5+9 then grey=mean "
                "transpose round=up");
}

TEST_F(Commands, SixteenGroupsRunAndSeventeenAreRefused) {
  Words flags{"--grey", "mean", "--blur", "30"};
  std::string words = "grey=mean blur=30";
  for (int group = 1; group < 16; ++group) {
    flags = flags + Words{"--then", "--blur", "1", "--region", fmt::format("20x20+{}+3", group)};
    words += fmt::format(" then blur=1 region=20x20+{}+3", group);
  }
  ASSERT_EQ(gridlens(render_words() + flags).status, 0);
  expect_result("out.png", words);
  expect_failure(render_words() + flags + Words{"--then"}, 2, "at most 16 groups");
}

TEST_F(Commands, ARegionThatCannotBeIsAnErrorAndWritesNothing) {
  expect_failure(render_words() + Words{"--pool", "2", "--region", "9x9+0+0"}, 2,
                 "pool changes the picture's size");
  expect_failure(
      render_words() + Words{"--pool", "2", "--then", "--blur", "5", "--region", "9x9+40+0"}, 1,
      "lies outside the picture, which is 38×21 there");
  EXPECT_FALSE(std::filesystem::exists(folder / "out.png"));
}

TEST_F(Commands, AFolderOfPortraitsAndLandscapesIsFittedForEmail) {
  std::filesystem::create_directory(folder / "holiday");
  const std::map<std::string, std::pair<Size, Size>> sizes{{"wide.png", {{300, 199}, {100, 66}}},
                                                           {"tall.png", {{101, 200}, {51, 100}}},
                                                           {"small.png", {{40, 90}, {40, 90}}}};
  for (const auto& [name, size] : sizes) {
    save_image(random_image(size.first, false, 1), folder / ("holiday/" + name));
  }
  ASSERT_EQ(gridlens({"render", "holiday", "-o", "mail/", "--fit", "100"}).status, 0);
  for (const auto& [name, size] : sizes) {
    EXPECT_EQ(load_picture(folder / ("mail/" + name)).image->size(), size.second);
  }
  EXPECT_TRUE(same_pixels(*load_picture(folder / "mail/small.png").image,
                          *load_picture(folder / "holiday/small.png").image));
}

TEST_F(Commands, ValuesMayBeginWithAMinusAndThoseThatCannotBeAreErrors) {
  ASSERT_EQ(gridlens(render_words() +
                     Words{"--convolve", "-1 0 1; -2 0 2; -1 0 1", "--rotate", "-90", "--equalize"})
                .status,
            0);
  expect_result("out.png", "rotate=270 equalise convolve=sobel-x");
  std::filesystem::remove(folder / "out.png");
  expect_failure(render_words() + Words{"--convolve", "1 2 1; 2 4"}, 2, "ragged");
  expect_failure(render_words() + Words{"--pool", "2", "--then", "--crop", "9x9+38+0"}, 1,
                 "lies outside the picture, which is 38×21 there");
  expect_failure(render_words() + Words{"--resize", "60000x"}, 1, "too large");
  EXPECT_FALSE(std::filesystem::exists(folder / "out.png"));
}

// Any card can be made to run the PTX for compute_75, which has other instructions for the products
// and the median.
TEST_F(Commands, TuringsKernelsAreRightOnCuda) {
  if (const std::string why = why_no_cuda(); !why.empty()) GTEST_SKIP() << why;
  const Image picture = random_image({300, 170}, false, 1);
  save_image(picture, folder / "wide.png");
  for (const Words& flags : {Words{"--gaussian", "3"},
                             {"--gaussian", "9"},
                             {"--fit", "70"},
                             {"--convolve", "1 2 -1 2 1 / 5"},
                             {"--median", "2"}}) {
    const Words render{"render", "wide.png", "-o", "out.png", "--backend", "cuda"};
    ASSERT_EQ(gridlens(render + flags, {"CUDA_FORCE_PTX_JIT=1"}).status, 0);
    const Settings settings = from_flags(fmt::format("{} \"{}\"", flags[0], flags[1]));
    EXPECT_LE(largest_difference(*load_picture(folder / "out.png").image,
                                 exact_result(picture, settings)),
              1)
        << flags[0];
  }
}

TEST_F(Commands, CheckKnowsTheRightAnswerOfAList) {
  const Words flags{"--blur", "2", "--region", "30x20+5+9", "--then", "--pool", "2"};
  ASSERT_EQ(gridlens(render_words() + flags).status, 0);
  EXPECT_EQ(gridlens(Words{"check", "in.png", "out.png"} + flags).status, 0);
  EXPECT_EQ(gridlens({"check", "in.png", "out.png", "--blur", "2", "--pool", "2"}).status, 3);
}

TEST_F(Commands, CheckAndBenchAcceptAChainThatClipsOnTheWay) {
  const Words flags{"--exposure", "1", "--gaussian", "1", "--sharpen", "3"};
  ASSERT_EQ(gridlens(render_words() + flags).status, 0);
  EXPECT_EQ(gridlens(Words{"check", "in.png", "out.png"} + flags).status, 0);
  EXPECT_EQ(gridlens(Words{"bench", "in.png"} + flags).status, 0);
}

TEST_F(Commands, ADdsGetsItsBlocksAfterAllTheSteps) {
  ASSERT_EQ(
      gridlens({"render", "in.png", "-o", "out.dds", "--bc1", "--then", "--transpose"}).status, 0);
  ASSERT_EQ(gridlens(render_words() + Words{"--bc1", "--then", "--transpose", "--bc1"}).status, 0);
  EXPECT_TRUE(same_pixels(*load_picture(folder / "out.dds").image,
                          *load_picture(folder / "out.png").image));
}

}  // namespace

}  // namespace gridlens
