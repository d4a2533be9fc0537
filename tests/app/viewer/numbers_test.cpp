// The window's controls for sampling, precision, errors, layers, the principal axis and BC1.

#include <tiffio.h>

#include "gpu/analysis/accuracy.hpp"
#include "gpu/backends/cpu/cpu.hpp"
#include "gpu/core/parameters.hpp"
#include "tests/support/animations.hpp"
#include "tests/support/viewing.hpp"

namespace gridlens {
namespace {

class NumbersOn : public ViewingOn {
 protected:
  [[nodiscard]] Image computed(const Settings& settings) const {
    const auto cpu = make_cpu_backend();
    cpu->load(std::make_shared<const Image>(source.clone()));
    return cpu->filter(settings).clone();
  }

  void expect_on_screen(const Viewer& viewer, const Settings& settings) const {
    const Image expected = computed(settings);
    EXPECT_TRUE(same_pixels(on_screen(viewer, expected.size()), expected))
        << viewer.state()["flags"];
  }

  [[nodiscard]] Words opening(const std::string& name) const {
    Words words = plain;
    words.front() = name;
    return words;
  }

  static Json once(const Viewer& viewer, const char* field) {
    return viewer.wait_for(
        [&](const Json& s) { return !s[field].is_null() && s["up_to_date"] == true; })[field];
  }

  static void point_at_pixel(const Viewer& viewer, Index pixel) {
    const Json state = viewer.settled();
    const double zoom = state["zoom"];
    viewer.point_at(static_cast<int>(state["picture"][0].get<double>() + ((pixel.x + 0.5) * zoom)),
                    static_cast<int>(state["picture"][1].get<double>() + ((pixel.y + 0.5) * zoom)));
  }
};

TEST_P(NumbersOn, SamplingControlsMoveThePixels) {
  const Viewer viewer(folder, plain);
  viewer.click("Add a filter");
  viewer.click("add resize");
  viewer.click("border");
  viewer.click("mirror");
  viewer.drag("shift x slider", 0.9);
  viewer.wait_for("flags", "--shift");
  viewer.type_into("Shift x", "-40,5");
  viewer.click("keep shape");
  viewer.type_into("Size width", "301");
  viewer.wait_for_flags("--resize 301x131 --shift -40.5,0 --border mirror");
  expect_on_screen(viewer, settings_of("resize=301x131 shift=-40.5,0 border=mirror"));
  viewer.type_into("Size height", "0");
  viewer.wait_for("error", "Size height");
  viewer.click("sample");
  viewer.click("hardware");
  viewer.wait_for("flags", "hardware");
  viewer.press({"Escape"});
  EXPECT_LE(largest_difference(on_screen(viewer, {301, 131}),
                               computed(settings_of("resize=301x131 shift=-40.5,0 border=mirror"))),
            2);
}

TEST_P(NumbersOn, StepsAreRepeatedAndRemovedAndTheirErrorIsMeasured) {
  const Viewer viewer(folder, plain + Words{"--blur", "2", "--region", "90x60+20+10"});
  viewer.click("Add a filter");
  viewer.click("add blur");
  viewer.wait_for_flags("--blur 2 --region 90x60+20+10 --then --blur 2");
  expect_on_screen(viewer, settings_of("blur=2 region=90x60+20+10 then blur=2"));
  viewer.press({"e"});
  EXPECT_THAT(once(viewer, "errors")["largest"].get<double>(),
              testing::AllOf(testing::Gt(0.4), testing::Le(1)));
  viewer.click("remove blur");
  viewer.click("remove region");
  viewer.wait_for_flags("--blur 2");
}

TEST_P(NumbersOn, AFieldKeepsItsValueWhenThatIsTypedAgainOrTheTypingIsEscaped) {
  const Viewer viewer(folder, plain + Words{"--blur", "25"});
  viewer.type_into("Radius", "25");
  viewer.click("Radius");
  viewer.press({"7", "Escape"});
  viewer.click("transpose");
  viewer.wait_for_flags("--blur 25 --transpose");
}

TEST_P(NumbersOn, ALayerThatCannotBeReadIsSteppedOver) {
  save_animation(folder / "pages.tif", {64, 48}, {0, 0, 0});
  {
    const std::unique_ptr<TIFF, decltype(&TIFFClose)> file(
        TIFFOpen((folder / "pages.tif").c_str(), "r+"), TIFFClose);
    TIFFSetDirectory(file.get(), 1);
    TIFFSetField(file.get(), TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_COMPLEXINT);
    TIFFRewriteDirectory(file.get());
  }
  const Viewer viewer(folder, opening("pages.tif"));
  viewer.press({"period"});
  EXPECT_EQ(viewer.wait_for("error", "Layer 1: ")["layer"], 0);
  viewer.press({"period"});
  viewer.wait_until("layer", 2);
}

TEST_P(NumbersOn, PrecisionLightAndExposureChangeThePixelsAndTheFile) {
  const Viewer viewer(folder, plain + Words{"--exposure", "1"});
  viewer.click("remove grey");
  viewer.click("precision");
  viewer.click("f16");
  viewer.click("linear light");
  viewer.type_into("Exposure", "-1.5");
  const Settings settings = settings_of("exposure=-1.5 precision=f16 linear");
  viewer.wait_for_flags(to_flags(settings));
  expect_on_screen(viewer, settings);
  viewer.answer_dialog("ctrl+s", "out.png");
  viewer.wait_for("remark", "Saved");
  EXPECT_TRUE(same_pixels(*load_picture(folder / "out.png").image, computed(settings)));
  viewer.click("u8");
  viewer.wait_for_flags("--exposure -1.5");
}

TEST_P(NumbersOn, AFloatPictureIsReadOutAndSavedInFloats) {
  const Viewer viewer(folder,
                      opening("sample:gradient") + Words{"--grey", "bt601", "--block", "8x8"});
  viewer.wait_for("kernel_problem", "u8");
  viewer.press({"1"});
  point_at_pixel(viewer, {256, 128});
  EXPECT_NEAR(once(viewer, "floats")[0], (0.299 / 2) + (0.587 / 4) + 0.057, 1e-6);
  viewer.answer_dialog("ctrl+s", "out");
  viewer.wait_for("remark", "Saved");
  EXPECT_NEAR(load_picture(folder / "out.tif").image->floats()(1, 0)[0], 0.057584, 5e-8);
  viewer.click("inspect");
  viewer.click("warps");
  viewer.click("Use a teaching kernel");
  viewer.wait_for_flags("--grey bt601 --precision u8 --block 8x8");
}

TEST_P(NumbersOn, TheHeatMapFollowsTheSettingsAndMarksOddValues) {
  const Viewer viewer(folder, opening("sample:specials"));
  viewer.press({"e"});
  EXPECT_EQ(once(viewer, "errors")["odd"], (Json{1, 2, 19 * 19}));
  viewer.press({"b"});
  viewer.click("ULPs");
  const Json state = viewer.wait_for(
      [](const Json& s) { return !s["errors"].is_null() && s["errors"]["unit"] == "ulps"; });
  EXPECT_EQ(state["errors"]["odd"], (Json{121, 242, 81}));
  const Json picture = viewer.settled()["picture"];
  const double zoom = (picture[2].get<double>() - picture[0].get<double>()) / 128;
  const Index infinite{static_cast<int>(picture[0].get<double>() + (48.5 * zoom)),
                       static_cast<int>(picture[1].get<double>() + (20.5 * zoom))};
  EXPECT_EQ(viewer.screenshot()(infinite.x, infinite.y), (Rgba{0, 220, 160, 255}));
  viewer.press({"e"});
  viewer.wait_until("errors", nullptr);
  viewer.press({"e"});
  EXPECT_EQ(once(viewer, "errors")["unit"], "ulps");
  viewer.click("Off");
  viewer.wait_until("errors", nullptr);
  EXPECT_EQ(viewer.screenshot()(infinite.x, infinite.y), (Rgba{255, 255, 255, 255}));
}

TEST_P(NumbersOn, TheSlidersTakeThePrincipalAxis) {
  source = image_of({2, 1}, {{0, 255, 0, 255}, {255, 0, 0, 255}});
  save_image(source, folder / "in.png");
  const Viewer viewer(folder, plain);
  viewer.click("pca");
  viewer.click("inspect");
  EXPECT_NEAR(once(viewer, "axis")[1], -std::sqrt(0.5), 1e-9);
  viewer.wait_for(
      [](const Json& s) { return s["cloud"] > 0 && s["controls"].contains("colour plot"); });
  viewer.type_into("Blue weight", "0.5");
  viewer.wait_for_flags("--grey 0.408,-0.408,0.5");
}

TEST_P(NumbersOn, Bc1IsPreviewedInspectedAndSaved) {
  const Viewer viewer(folder, plain);
  viewer.click("Add a filter");
  viewer.click("add bc1");
  viewer.click("inspect");
  EXPECT_DOUBLE_EQ(once(viewer, "bc1")["psnr"], psnr(source, computed(settings_of("bc1"))));
  point_at_pixel(viewer, {202, 9});
  EXPECT_EQ(once(viewer, "bc1")["block"], (Json{50, 2}));
  viewer.answer_dialog("ctrl+s", "out.dds");
  viewer.wait_for("remark", "Saved");
  ASSERT_EQ(run({program(), "render", folder / "in.png", "-o", folder / "same.dds"}).status, 0);
  EXPECT_TRUE(read_text(folder / "out.dds") == read_text(folder / "same.dds"));
  viewer.click("launch");
  expect_on_screen(viewer, settings_of("bc1"));
}

TEST_P(NumbersOn, AnAnimationPlaysWithTheFiltersOnAndWaitsOutALongFrame) {
  save_animation(folder / "film.gif", {64, 48}, {50, 50, 600'000, 50, 50});
  const Viewer viewer(folder, opening("film.gif") + Words{"--channels", "r"});
  EXPECT_EQ(viewer.wait_until("layer", 2)["playing"], true);
  viewer.press({"t", "t"});
  EXPECT_EQ(viewer.state()["layer"], 2);
  viewer.press({"period"});
  EXPECT_EQ(viewer.wait_until("layer", 3)["playing"], false);
  EXPECT_EQ(on_screen(viewer, {64, 48})(5, 5), (Rgba{frame_colour(3).r, 0, 0, 255}));
  viewer.answer_dialog("ctrl+s", "out.png");
  viewer.wait_for("remark", "layer 3");
  EXPECT_EQ((*load_picture(folder / "out.png").image)(0, 0).r, frame_colour(3).r);
  viewer.press({"space"});
  EXPECT_EQ(viewer.wait_until("layer", 2)["zoom"], 1) << "it loops, and keeps the view";
  viewer.drag("layer slider", 1.1);
  EXPECT_EQ(viewer.wait_until("layer", 4)["playing"], false);
}

TEST_P(NumbersOn, ASceneKeepsItsLayerExposureAndHeatMap) {
  save_animation(folder / "pages.tif", {64, 48}, {0, 0, 0});
  {
    const Viewer viewer(
        folder, opening("pages.tif") + Words{"--layer", "7", "--exposure", "2", "--errors", "ulps",
                                             "--resize", "9x7", "--shift", "0.1,-2"});
    viewer.wait_until("layer", 2);
    viewer.answer_dialog("ctrl+e", "scene.toml");
    viewer.wait_for("remark", "Saved");
  }
  const Viewer viewer(folder, {"scene.toml"});
  const Json state =
      viewer.wait_for([](const Json& s) { return s["layer"] == 2 && !s["errors"].is_null(); });

  EXPECT_EQ(state["errors"]["unit"], "ulps");
  EXPECT_EQ(state["flags"], "--exposure 2 --resize 9x7 --shift 0.1,-2");
}

TEST_P(NumbersOn, ALessonsSampleGivesWayToTheOwnPictureAgain) {
  const Viewer viewer(folder, plain + Words{"--lesson", "12"});
  for (const char* const name : {"sample:checks", "in.png", "sample:specials", "sample:checks",
                                 "sample:orbit", "in.png", "in.png"}) {
    const Json lesson = viewer.state()["lesson"];
    viewer.press({"Right"});
    viewer.wait_for([&](const Json& s) {
      return s["lesson"] != lesson && s["name"] == name && s["error"].get<std::string>().empty();
    });
  }
  EXPECT_GT(once(viewer, "bc1")["psnr"], 10);
}

INSTANTIATE_TEST_SUITE_P(Every, NumbersOn, testing::Values("cpu", "cuda"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace gridlens
