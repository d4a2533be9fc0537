// Whole jobs on photographs, under xdotool.
#include "app/backends.hpp"
#include "gpu/core/parameters.hpp"
#include "tests/support/viewing.hpp"

namespace gridlens {
namespace {

class Editing : public ViewingOn {
 protected:
  static void add(const Viewer& viewer, const char* filter) {
    viewer.press({"a"});
    viewer.click(fmt::format("add {}", filter).c_str());
    std::ignore = viewer.settled();
  }

  /// Between two of the picture's pixels, at 100%.
  static void drag_on_picture(const Viewer& viewer, Index from, Index to) {
    viewer.press({"f", "1"});
    const Json picture = viewer.settled()["picture"];
    const Index corner{picture[0], picture[1]};
    viewer.drag(corner.x + from.x, corner.y + from.y, corner.x + to.x, corner.y + to.y);
  }

  [[nodiscard]] Image saved(const Viewer& viewer, const std::string& name) const {
    viewer.answer_dialog("ctrl+s", name);
    viewer.wait_for("remark", name);
    return load_picture(folder / name).image->clone();
  }

  [[nodiscard]] Image rendered(const std::string& flags) const {
    const auto backend =
        choose_backend(GetParam() == "cuda" ? BackendChoice::kCuda : BackendChoice::kCpu).backend;
    backend->load(std::make_shared<const Image>(source.clone()));
    return backend->filter(from_flags(flags)).clone();
  }
};

TEST_P(Editing, APhotographIsStraightenedCroppedBrightenedSharpenedAndSaved) {
  const Viewer viewer(folder, plain);
  for (const char* const unused : {"remove grey", "remove blur", "remove transpose"}) {
    viewer.click(unused);
  }
  add(viewer, "rotate");
  viewer.type_into("Straighten", "-2,5");
  viewer.wait_for_flags("--rotate -2.5");

  // The corner's handle, and then the whole rectangle. The picture stays uncropped until Enter.
  viewer.press({"ctrl+x"});
  drag_on_picture(viewer, {0, 0}, {40, 30});
  viewer.wait_for_flags("--rotate -2.5 --crop 150x92+40+30");
  drag_on_picture(viewer, {100, 70}, {90, 50});
  viewer.wait_for_flags("--rotate -2.5 --crop 150x92+30+10");
  EXPECT_TRUE(
      same_pixels(saved(viewer, "early.png"), rendered("--rotate -2.5 --crop 150x92+30+10")));
  viewer.click("shape");
  viewer.click("1:1");
  viewer.press({"Return"});

  add(viewer, "tone");
  viewer.type_into("Exposure", "0.5");
  add(viewer, "sharpen");
  const std::string flags = "--rotate -2.5 --crop 92x92+59+10 --exposure 0.5 --sharpen 1";
  viewer.wait_for_flags(flags);
  const Image expected = rendered(flags);
  EXPECT_TRUE(same_pixels(on_screen(viewer, expected.size()), expected));
  EXPECT_TRUE(same_pixels(saved(viewer, "done.png"), expected));
}

TEST_P(Editing, KeysTurnAndFlipWhatIsSeenAndEscCancelsACrop) {
  const Viewer viewer(folder, plain);
  viewer.press({"ctrl+t", "ctrl+t", "ctrl+shift+t", "ctrl+h"});
  viewer.wait_for_flags("--rotate 90 --flip h");
  viewer.press({"ctrl+t"});
  viewer.wait_for_flags("--rotate 90 --flip h --then --rotate 90");
  viewer.press({"r", "ctrl+shift+h", "ctrl+shift+h", "ctrl+x"});
  drag_on_picture(viewer, {50, 40}, {120, 90});
  viewer.wait_for_flags("--crop 70x50+50+40");
  viewer.press({"Return", "ctrl+h"});
  viewer.wait_for_flags("--crop 70x50+50+40 --then --flip h");
  viewer.click("crop tool");
  drag_on_picture(viewer, {120, 60}, {150, 60});
  viewer.wait_for_flags("--crop 100x50+50+40 --then --flip h");
  viewer.press({"l", "Escape"});
  viewer.wait_for_flags("--crop 70x50+50+40 --then --flip h --linear");
  EXPECT_TRUE(same_pixels(on_screen(viewer, {70, 50}), filtered("crop=70x50+50+40 then flip=h")));
}

TEST_P(Editing, ARectangleIsBlackedOutAndDoesNotFollowToTheNextPicture) {
  save_image(source, folder / "next.png");
  const Viewer viewer(folder, plain + Words{"--crop", "150x100+5+5", "--median", "1"});
  viewer.press({"ctrl+shift+x"});
  drag_on_picture(viewer, {20, 30}, {80, 50});
  const std::string flags =
      "--channels none --region 60x20+25+35 --then --crop 150x100+5+5 --median 1";
  viewer.wait_for_flags(flags);
  const Image hidden = saved(viewer, "hidden.png");
  EXPECT_EQ(hidden(78, 48), (Rgba{0, 0, 0, 255}));
  EXPECT_TRUE(same_pixels(hidden, exact_result(source, from_flags(flags))));

  viewer.press({"End"});
  shows(viewer, "next.png");
  EXPECT_TRUE(same_pixels(on_screen(viewer, source.size()), filtered("median=1")));
  viewer.press({"Left"});
  EXPECT_EQ(shows(viewer, "in.png")["flags"], flags);
  viewer.press({"ctrl+k", "Right"});
  EXPECT_EQ(shows(viewer, "next.png")["flags"], flags);
}

TEST_P(Editing, AnAddedTurnOrSizeActsOnWhatIsSeen) {
  const Viewer viewer(folder, plain + Words{"--crop", "70x50+130+40", "--blur", "2", "--then",
                                            "--blur", "1", "--region", "9x9+5+5"});
  viewer.type_into("Left", "120");
  viewer.wait_for("remark", "moved under");
  viewer.press({"ctrl+t"});
  add(viewer, "rotate");
  add(viewer, "resize");
  viewer.type_into("Size width", "25");
  viewer.wait_for_flags(
      "--crop 70x50+120+40 --blur 2 --then --blur 1 --region 9x9+5+5 --then --rotate 90 --resize "
      "25x");
}

TEST_P(Editing, ASizeKeepsTheShapeOfEachPictureOfAFolder) {
  save_image(random_image({90, 160}, false, 1), folder / "portrait.png");
  const Viewer viewer(folder, plain);
  add(viewer, "resize");
  viewer.type_into("Size width", "45");
  viewer.wait_for_flags("--resize 45x");
  viewer.press({"Right"});
  shows(viewer, "portrait.png");
  EXPECT_EQ(saved(viewer, "a.png").size(), (Size{45, 80}));
  viewer.click("fit");
  viewer.type_into("Fit height", "40");
  viewer.wait_for_flags("--resize 45x --fit 1600x40");
  EXPECT_EQ(saved(viewer, "b.png").size(), (Size{23, 40}));
}

TEST_P(Editing, AMatrixIsTypedIntoAGrid) {
  const Viewer viewer(folder, plain + Words{"--convolve", "laplace"});
  viewer.click("remove grey");
  viewer.type_into("Matrix height", "1");
  viewer.type_into("Row 1, column 2", "2");
  viewer.click("Their sum");
  viewer.wait_for_flags(R"(--convolve "1 2 1 / 4")");
  viewer.type_into("Matrix width", "4");
  viewer.wait_for("error", "must be odd");
  viewer.click("matrix");
  viewer.click("Sobel x");
  viewer.wait_for_flags("--convolve sobel-x");
  viewer.press({"Escape"});
  EXPECT_TRUE(same_pixels(on_screen(viewer, source.size()), filtered("convolve=sobel-x")));
}

TEST_P(Editing, LevelsAreOfferedForASliverAndDraggedOnTheHistogram) {
  save_image(filtered("grey=0.1,0,0"), folder / "sliver.png");
  const Viewer viewer(folder, plain);
  EXPECT_FALSE(viewer.settled()["controls"].contains("Stretch its levels"));
  viewer.press({"Right"});
  viewer.click("Stretch its levels");
  viewer.wait_for_flags("--levels auto");
  viewer.drag("levels histogram", 1);
  viewer.type_into("Black", "3");
  viewer.wait_for_flags("--levels 3,255");
  viewer.type_into("White", "2");
  viewer.wait_for("error", "less than the white");
}

INSTANTIATE_TEST_SUITE_P(Both, Editing, testing::Values("cpu", "cuda"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace gridlens
