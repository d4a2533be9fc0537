// Arranging the steps, and their sliders, under xdotool.
#include <gmock/gmock.h>
#include "tests/support/viewing.hpp"

namespace gridlens {
namespace {

using StepsPanel = Viewing;

Index middle_of(const Viewer& viewer, const char* control) {
  const Json rect = viewer.settled()["controls"].at(control);
  return {(rect[0].get<int>() + rect[2].get<int>()) / 2,
          (rect[1].get<int>() + rect[3].get<int>()) / 2};
}

TEST_F(StepsPanel, StepsAreSearchedForReorderedRepeatedResetAndRemoved) {
  const Viewer viewer(folder, {"in.png", "--blur", "2"});
  viewer.press({"a"});
  viewer.wait_for([](const Json& s) { return s["controls"].contains("filter search"); });
  viewer.press({"S", "h", "r", "Return"});  // Pooling's summary begins "Shrink".
  viewer.wait_for_flags("--blur 2 --pool 2");
  EXPECT_TRUE(viewer.settled()["controls"].contains("blur time"));
  const Index pool = middle_of(viewer, "move pool");
  viewer.drag(pool.x, pool.y, pool.x, middle_of(viewer, "move blur").y - 10);
  viewer.wait_for_flags("--pool 2 --then --blur 2");
  viewer.click("blur menu");
  viewer.click("Repeat");
  viewer.wait_for_flags("--pool 2 --then --blur 2 --then --blur 2");
  viewer.click("blur menu");
  viewer.click("Reset");
  viewer.click("remove pool");
  viewer.wait_for_flags("--blur 2 --then --blur 5");
  viewer.click("remove transpose");
  EXPECT_FALSE(viewer.settled()["controls"].contains("transpose"));
}

TEST_F(StepsPanel, AClickedSliderTakesTheWheelAndTheArrowsAndADoubleClickResetsIt) {
  save_image(source, folder / "next.png");
  const Viewer viewer(folder, {"in.png"});
  viewer.click("radius slider");
  viewer.wait_for_flags("--blur 64");
  viewer.press({"Right", "Right", "Down"});
  viewer.wait_for_flags("--blur 65");
  viewer.xdotool({"click", "4"});
  viewer.wait_for_flags("--blur 66");
  viewer.xdotool({"click", "--repeat", "2", "--delay", "80", "1"});
  viewer.wait_for_flags("--blur 5");
  viewer.press({"Escape", "Right"});
  EXPECT_EQ(shows(viewer, "next.png")["flags"], "--blur 5");
}

TEST_F(StepsPanel, ARegionIsDraggedOnThePictureThroughLaterSteps) {
  const Viewer viewer(folder, plain + Words{"--blur", "3", "--transpose"});
  viewer.press({"1"});
  viewer.click("blur menu");
  viewer.click("Only in a region…");
  const Json picture = viewer.settled()["picture"];
  const Index corner{picture[0], picture[1]};
  viewer.drag(corner.x + 10, corner.y + 20, corner.x + 200, corner.y + 70);
  viewer.wait_for_flags("--blur 3 --region 50x121+20+10 --then --transpose");
  const Image expected = filtered("blur=3 region=50x121+20+10 then transpose");
  EXPECT_TRUE(same_pixels(on_screen(viewer, expected.size()), expected));
  viewer.click("Add a filter");
  viewer.click("add flip");
  viewer.wait_for_flags("--blur 3 --region 50x121+20+10 --then --transpose --then --flip h");
  viewer.press({"ctrl+z", "ctrl+z"});
  viewer.wait_for_flags("--blur 3 --transpose");
}

TEST_F(StepsPanel, ItIsWidenedByItsEdge) {
  const Viewer viewer(folder, {"in.png"});
  const Index edge = middle_of(viewer, "panel edge");
  viewer.drag(edge.x, edge.y, 480, edge.y);
  EXPECT_EQ(viewer.settled()["canvas"][0], 480);
  EXPECT_GT(viewer.state()["controls"]["radius slider"][2], 450);
}

}  // namespace
}  // namespace gridlens
