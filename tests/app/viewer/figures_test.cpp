// Figures by flag, dialog and clipboard.
#include <gmock/gmock.h>
#include "tests/support/viewing.hpp"

namespace gridlens {
namespace {

using testing::HasSubstr;

class Figures : public Viewing {
 protected:
  [[nodiscard]] Finished gridlens(const Words& arguments) const {
    return run(Words{"env", "-C", folder.path(), "DISPLAY=" + viewer.display(), program()} +
               arguments);
  }

  [[nodiscard]] Picture figure(const std::string& name, const Words& arguments) const {
    const Finished finished = gridlens(Words{"--figure", name} + arguments);
    EXPECT_EQ(finished.status, 0) << finished.err;
    return load_picture(folder / name);
  }

  Viewer viewer{folder, {"sample:chart", "--blur", "1", "--block", "32x32"}};
};

TEST_F(Figures, WithNoOverlaysItIsThePictureAlone) {
  source = random_image({640, 360}, false, 2);
  save_image(source, folder / "in.png");
  EXPECT_TRUE(
      same_pixels(*figure("a.png", plain + Words{"--blur", "2", "--figure-size", "640x480"}).image,
                  filtered("blur=2")));
}

TEST_F(Figures, ItHasALabelAboveALegendBelowAndNoBarsBeside) {
  save_image(flat_image({256, 256}, {0, 0, 100, 255}), folder / "in.png");
  const auto image = figure("a.png", {"in.png", "--blur", "1", "--block", "32x32"}).image;
  EXPECT_NEAR(image->height(), 1080, 2);
  EXPECT_LT(image->width(), 1000);
  int rows = 0;
  for (int y = 0; y < image->height(); ++y) {
    rows += (*image)(3, y).b >= 70 && (*image)(image->width() - 4, y).b >= 70 ? 1 : 0;
  }
  EXPECT_NEAR(rows, image->width(), 12);
}

TEST_F(Figures, EachTabHasItsDiagram) {
  for (const Words& words :
       {Words{"--lesson", "17"}, Words{"--lesson", "2"}, Words{"--lesson", "8"},
        Words{"--lesson", "6"}, Words{"--lesson", "11"}, Words{"--lesson", "4"},
        Words{"--lesson", "9"}, Words{"--lesson", "10"}, Words{"--lesson", "18"}}) {
    const Size size =
        figure("a.png", words + Words{"--diagram", "--figure-size", "960x540"}).image->size();
    EXPECT_TRUE(size.width <= 960 && size.height <= 540 && (size.width > 850 || size.height > 470))
        << words[1] << ": " << size;
  }
  const Finished none = gridlens({"in.png", "--tab", "sweep", "--figure", "b.png", "--diagram"});
  EXPECT_EQ(none.status, 1);
  EXPECT_THAT(none.err, HasSubstr("the sweep tab has no diagram"));
}

TEST_F(Figures, AReplayIsAnimatedAndReplacesOnlyItsOwnKind) {
  for (const char* const name : {"a.gif", "a.gif", "a.webp"}) {
    const Picture film = figure(name, {"--lesson", "9", "--figure-size", "480x320"});
    ASSERT_GT(film.layers, 40) << name;
    Progress progress;
    const Index middle{film.image->width() / 2, film.image->height() / 3};
    EXPECT_GT((*load_layer(film, film.layers - 1, progress).image)(middle.x, middle.y).g,
              (*film.image)(middle.x, middle.y).g + 40);
  }
  EXPECT_THAT(gridlens({"--tab", "replay", "--figure", "b.gif"}).err, HasSubstr("no replay"));
  const std::string before = read_text(folder / "in.png");
  EXPECT_THAT(gridlens({"--figure", "in.png"}).err, HasSubstr("--overwrite"));
  EXPECT_EQ(read_text(folder / "in.png"), before);
}

TEST_F(Figures, TheDialogTakesASizeAndTheWindowStaysAsItWas) {
  const Json before = viewer.settled()["picture"];
  viewer.press({"ctrl+f"});
  viewer.click("960x540");
  viewer.name_file("slide");
  viewer.wait_for("remark", "slide.png");
  EXPECT_NEAR(load_picture(folder / "slide.png").image->height(), 540, 2);
  viewer.press({"ctrl+shift+f"});
  viewer.wait_for("remark", "Copied the figure");
  Progress progress;
  EXPECT_NEAR(
      decode_picture("copy", viewer.xclip({"-o", "-t", "image/png"}).out, progress).image->height(),
      540, 2);
  EXPECT_EQ(viewer.settled()["picture"], before);
}

}  // namespace
}  // namespace gridlens
