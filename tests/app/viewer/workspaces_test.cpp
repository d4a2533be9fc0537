// The three workspaces, and what any viewer has: a menu, facts, dates, and another file beside it.
#include <gmock/gmock.h>
#include <chrono>
#include <filesystem>
#include "tests/support/viewing.hpp"

namespace gridlens {
namespace {

using testing::HasSubstr;

class Workspaces : public Viewing {
 protected:
  static std::string headline(const Viewer& viewer, const std::string& part) {
    return viewer
        .wait_for([&](const Json& s) {
          return !s["headlines"].empty() &&
                 s["headlines"].back().get<std::string>().find(part) != std::string::npos;
        })["headlines"]
        .back();
  }
};

TEST_F(Workspaces, APhotographOpensCleanAndLargeAndTheLabelLeadsToItsGrid) {
  save_image(flat_image({1600, 900}, {0, 0, 100, 255}), folder / "wide.png");
  const Viewer viewer(folder, {"wide.png"});
  const Json clean = viewer.settled();
  EXPECT_EQ(clean["workspace"], "adjust");
  EXPECT_EQ(clean["headlines"], Json::array());
  const Image screen = viewer.screenshot();
  i64 untouched = 0;
  for (int y = 0; y < screen.height(); ++y) {
    untouched += std::ranges::count(screen.row(y), Rgba{0, 0, 100, 255});
  }
  EXPECT_GE(100 * untouched / screen.size().area(), 55);

  viewer.press({"b"});
  EXPECT_THAT(headline(viewer, " ms"), testing::AllOf(HasSubstr("grid"), HasSubstr("block")));
  EXPECT_EQ(viewer.settled()["grid"], false);
  EXPECT_EQ(viewer.state()["picture"], clean["picture"]);
  viewer.click("launch label");
  EXPECT_EQ(viewer.wait_until("workspace", "inspect")["grid"], true);
  viewer.press({"F11"});
  EXPECT_EQ(viewer.wait_until("grid", false)["headlines"], Json::array());
  viewer.press({"F11", "b"});
  EXPECT_EQ(viewer.wait_until("headlines", Json::array())["workspace"], "inspect");
}

TEST_F(Workspaces, EachIsAKeyAwayAndTheGridComesWithGOrATeachingKernel) {
  const Viewer viewer(folder, {"in.png", "--blur", "1", "--tab", "warps"});
  for (const auto& [key, tab] : {std::pair("F4", "lab"), {"F2", ""}, {"F3", "warps"}, {"i", ""}}) {
    viewer.press({key});
    viewer.wait_until("tab", tab);
  }
  for (const bool grid : {true, false}) {
    viewer.press({"g"});
    viewer.wait_until("grid", grid);
  }
  viewer.click("inspect");
  viewer.click("naive");
  viewer.click("adjust");
  EXPECT_EQ(viewer.settled()["grid"], true);
}

TEST_F(Workspaces, TheFirstScreenIsBlurredWithItsGridUntilAPictureIsOpened) {
  const Viewer viewer(folder, {});
  EXPECT_EQ(viewer.state()["flags"], "--blur 5");
  EXPECT_EQ(viewer.state()["grid"], true);
  viewer.answer_dialog("ctrl+o", "in.png");
  EXPECT_EQ(shows(viewer, "in.png")["flags"], "");
  viewer.press({"b"});
  EXPECT_EQ(viewer.settled()["grid"], false);
}

TEST_F(Workspaces, ARightClickOffersTheFilesFacts) {
  const Viewer viewer(folder, {"in.png"});
  viewer.point_at(600, 200);
  viewer.xdotool({"click", "3"});
  viewer.click("The file's facts");
  const Json facts = viewer.wait_for([](const Json& s) { return !s["facts"].is_null(); })["facts"];
  EXPECT_THAT(facts.dump(), testing::AllOf(HasSubstr("203"), HasSubstr("sRGB")));
}

TEST_F(Workspaces, AFolderIsSortedByDateAndByNameAgain) {
  for (int hours = 1; const char* const name : {"a.png", "b.png"}) {
    save_image(source, folder / name);
    std::filesystem::last_write_time(
        folder / name, std::filesystem::file_time_type::clock::now() - std::chrono::hours(hours++));
  }
  const Viewer viewer(folder, {".", "--sort", "date"});
  EXPECT_EQ(viewer.settled()["name"], "b.png");
  viewer.press({"Right"});
  EXPECT_EQ(shows(viewer, "a.png")["index"], 1);
  viewer.press({"j"});
  EXPECT_EQ(viewer.wait_until("index", 0)["name"], "a.png");
}

TEST_P(ViewingOn, AnotherFileIsComparedByPsnrAndAMap) {
  save_image(flat_image({100, 100}, {10, 10, 10, 255}), folder / "in.png");
  Image other = flat_image({100, 100}, {10, 10, 10, 255});
  other(3, 4) = {110, 110, 110, 255};
  save_image(other, folder / "other.png");
  const Viewer viewer(folder, plain + Words{"--against", "other.png"});
  // The mean squared error is 100² / 10,000 = 1, so the PSNR is 20 log 255.
  viewer.wait_until("headlines",
                    Words{"PSNR 48.13 dB · 1 of 10,000 pixels differ, by up to 100 codes"});
  viewer.press({"1", "x"});
  const Json state = viewer.settled();
  const Image screen = viewer.screenshot();
  EXPECT_TRUE(same_pixels(part_at(screen, state["before"]["picture"], other.size()), other));
  const Image map = part_at(screen, state["picture"], other.size());
  EXPECT_GT(map(3, 4).r, 200);
  EXPECT_LT(map(4, 4).r, 20);
  viewer.press({"Escape"});
  viewer.wait_until("before", nullptr);
}

TEST_F(Workspaces, AComparisonSaysWhyItHasNoPsnr) {
  const Viewer viewer(folder, plain + Words{"--against", "in.png"});
  headline(viewer, "equal");
  viewer.press({"t"});
  headline(viewer, "the sizes differ");
  viewer.answer_dialog("ctrl+b", "gone.png");
  EXPECT_EQ(viewer.wait_for("error", "gone.png")["name"], "in.png");
}

TEST_F(Workspaces, ALessonHasOnlyItsControlsUntilAllAreAskedFor) {
  const Viewer viewer(folder, {"in.png", "--lesson", "3"});
  const Json controls = viewer.settled()["controls"];
  EXPECT_LT(controls.at("row")[3], 200);
  EXPECT_FALSE(controls.contains("radius slider"));
  viewer.click("All controls");
  EXPECT_TRUE(viewer.settled()["controls"].contains("radius slider"));
}

}  // namespace
}  // namespace gridlens
