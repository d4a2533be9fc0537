#include "ui/canvas/transform.hpp"

#include "tests/support/support.hpp"
#include "ui/state/timings.hpp"
#include "ui/widgets/text.hpp"

namespace gridlens::ui {
namespace {

Transform fitted() {
  Transform view;
  view.canvas = {100, 20, 900, 620};
  view.size = {2000, 1000};
  view.fit({0, 0, 2000, 1000}, 0, 0);
  return view;
}

TEST(Transform, FitCentres) {
  const Rect picture = fitted().picture();
  EXPECT_EQ(picture.left, 100);
  EXPECT_EQ(picture.right, 900);
  EXPECT_EQ(picture.top, 120);
  EXPECT_EQ(picture.bottom, 520);
}

TEST(Transform, ZoomKeepsThePointUnderTheCursor) {
  Transform view = fitted();
  for (const double zoom : {0.5, 3., 64., 1.}) {
    const Point held = view.to_picture({777, 200});
    view.zoom_about({777, 200}, zoom);
    EXPECT_NEAR(view.to_screen(held).x, 777, 0.5);
    EXPECT_NEAR(view.to_screen(held).y, 200, 0.5);
  }
  EXPECT_FALSE(view.fitted);
}

TEST(Transform, PanningCannotLoseThePicture) {
  Transform view = fitted();
  view.pan({1e6, -1e6});
  EXPECT_LT(view.picture().left, view.canvas.right);
  EXPECT_GT(view.picture().bottom, view.canvas.top);
}

TEST(Text, Figures) {
  EXPECT_STREQ(figure(0.04712), "0.0471");
  EXPECT_STREQ(figure(1.8), "1.80");
  EXPECT_STREQ(figure(1409.6), "1,410");
  EXPECT_STREQ(grouped(1'002'030), "1,002,030");
}

TEST(History, KeepsTheLatest) {
  History history;
  for (int i = 1; i <= History::kLength + 5; ++i) history.add(static_cast<float>(i));
  EXPECT_EQ(history.at(0), 6);
  EXPECT_EQ(history.summary().median, 65.5F);
  EXPECT_EQ(history.summary().spread, 61);
}

}  // namespace
}  // namespace gridlens::ui
