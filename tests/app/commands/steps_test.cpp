// --then and --region, through the real program.
#include <fmt/format.h>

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

TEST_F(Commands, CheckKnowsTheRightAnswerOfAList) {
  const Words flags{"--blur", "2", "--region", "30x20+5+9", "--then", "--pool", "2"};
  ASSERT_EQ(gridlens(render_words() + flags).status, 0);
  EXPECT_EQ(gridlens(Words{"check", "in.png", "out.png"} + flags).status, 0);
  EXPECT_EQ(gridlens({"check", "in.png", "out.png", "--blur", "2", "--pool", "2"}).status, 3);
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
