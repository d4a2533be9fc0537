// The viewer under xdotool, by each way that a result can reach the screen.
#include <gmock/gmock.h>

#include <regex>
#include <thread>

#include "app/io/pictures.hpp"
#include "app/io/saving/saving.hpp"
#include "gpu/core/parameters.hpp"
#include "gpu/core/reference.hpp"
#include "gpu/filters/blur/blur.hpp"
#include "tests/support/desktop.hpp"
#include "tests/support/viewer.hpp"

namespace gridlens {
namespace {

using testing::HasSubstr;

Settings settings_in(const Json& state) { return from_flags(state["flags"].get<std::string>()); }

class Window : public testing::Test {
 protected:
  void SetUp() override { save_image(source, folder / "in.png"); }

  /// At 100% and without overlays, the screen holds the reference's very pixels.
  void expect_result_on_screen(const Viewer& viewer) const {
    viewer.xdotool({"key", "f", "1"});
    viewer.point_at(400, 8);
    const Json state =
        viewer.wait_for([](const Json& s) { return s["zoom"] == 1 && s["up_to_date"] == true; });
    const Image expected = exact_result(source, settings_in(state));
    EXPECT_TRUE(same_pixels(viewer.picture_on_screen(expected.size()), expected)) << state["flags"];
  }

  /// How many frames it draws in half a second, once it has had time to settle.
  static int frames_while_left_alone(const Viewer& viewer) {
    viewer.wait_for([](const Json& s) { return s["resting"] == true; });
    const int before = viewer.state()["frame"];
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
    return viewer.state()["frame"].get<int>() - before;
  }

  ScratchFolder folder;
  Image source = random_image({203, 131}, false, 9);
};

/// "cpu", or CUDA's display path.
class WindowBy : public Window, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    Window::SetUp();
    if (const std::string why = cpu() ? "" : why_no_cuda(); !why.empty()) GTEST_SKIP() << why;
  }
  static bool cpu() { return GetParam() == "cpu"; }
  static Words arguments() {
    return Words{"in.png", "--overlays", "none"} +
           (cpu() ? Words{"--backend", "cpu"}
                  : Words{"--backend", "cuda", "--display", GetParam()});
  }
};

TEST_P(WindowBy, SlidersChangeThePixels) {
  const Viewer viewer(folder, arguments());
  const std::string path = viewer.state()["path"];
  // Interop has to work wherever NVIDIA's OpenGL draws the window, and cannot with any other.
  const std::string vendor = viewer.state()["opengl_vendor"];
  if (!cpu() && GetParam() != "host" && !vendor.starts_with("NVIDIA")) {
    GTEST_SKIP() << "the window's OpenGL is from " << vendor;
  }
  const std::map<std::string, const char*> endings{{"cpu", "it was asked for"},
                                                   {"interop", ", interop"},
                                                   {"copy", "by device copy"},
                                                   {"host", "the host: it was asked for"}};
  EXPECT_THAT(path, testing::EndsWith(endings.at(GetParam())));
  expect_result_on_screen(viewer);

  viewer.drag("radius slider", 0.25);
  EXPECT_THAT(
      settings_in(viewer.wait_for("flags", "--blur")).steps.find<filters::blur::Values>()->radius,
      testing::AllOf(testing::Gt(5), testing::Lt(21)));
  expect_result_on_screen(viewer);
  viewer.click("transpose");
  viewer.wait_for("flags", "--transpose");
  expect_result_on_screen(viewer);

  viewer.drag("red slider", 1.1);
  viewer.drag("green slider", -0.02);
  viewer.wait_for("flags", "--grey 1,0,0.114");
  expect_result_on_screen(viewer);
  viewer.type_into("Radius", "23");
  viewer.wait_for("flags", "--blur 23");
  viewer.click("inspect");
  viewer.click("naive");
  viewer.wait_for_flags("--grey 1,0,0.114 --blur 23 --transpose --kernel naive");
  expect_result_on_screen(viewer);
  viewer.click("tuned");
  viewer.xdotool({"key", "p"});
  viewer.wait_for_flags("--grey 1,0,0.114 --blur 23 --pool 2 --transpose");
  expect_result_on_screen(viewer);
}

TEST_P(WindowBy, RunsEveryFrameOnlyWhenToldAndSeen) {
  const Viewer viewer(folder, arguments() + Words{"--transpose", "--workspace", "inspect"});
  if (cpu()) viewer.click("every frame");
  const int runs = viewer.state()["runs"];
  viewer.wait_for([&](const Json& s) { return s["runs"] > runs + 10; });

  set_window_minimised(viewer.display(), true);
  EXPECT_EQ(frames_while_left_alone(viewer), 0);
  set_window_minimised(viewer.display(), false);
  viewer.click("every frame");
  EXPECT_EQ(frames_while_left_alone(viewer), 0);
}

TEST_P(WindowBy, SavesAtFullSizeAndAsksBeforeReplacing) {
  const Viewer viewer(folder, arguments() + Words{"--blur", "2", "--transpose"});
  write_text(folder / "out.bmp", "precious");
  viewer.answer_dialog("ctrl+s", "out.bmp");
  viewer.wait_for([](const Json& s) { return s["controls"].contains("Replace"); });
  EXPECT_EQ(read_text(folder / "out.bmp"), "precious");
  viewer.click("Replace");
  viewer.wait_for("remark", "Saved");
  EXPECT_TRUE(same_pixels(*load_picture(folder / "out.bmp").image,
                          exact_result(source, settings_of("blur=2 transpose"))));
}

INSTANTIATE_TEST_SUITE_P(Every, WindowBy, testing::Values("cpu", "interop", "copy", "host"),
                         [](const auto& test) { return test.param; });

TEST_F(Window, TypedValuesAndNormalise) {
  const Viewer viewer(folder, {"in.png", "--grey", "1,0.5,0"});
  viewer.type_into("Blue weight", "0,5");
  viewer.click("normalise");
  viewer.wait_for_flags("--grey 0.5,0.25,0.25");
  viewer.type_into("Radius", "300");
  EXPECT_EQ(viewer.wait_for("error", "0 to 255")["flags"], "--grey 0.5,0.25,0.25");
  viewer.click("mean");
  viewer.wait_for_flags("--grey mean");
}

TEST_F(Window, SavingCommitsAValueThatIsBeingTyped) {
  const Viewer viewer(folder, {"in.png"});
  viewer.click("Radius");
  viewer.xdotool({"type", "7"});
  viewer.answer_dialog("ctrl+s", "typed");
  viewer.wait_for("remark", "typed.png");
  EXPECT_TRUE(same_pixels(*load_picture(folder / "typed.png").image,
                          exact_result(source, settings_of("blur=7"))));
}

TEST_F(Window, AnIllegalBlockIsExplainedAndNotLaunched) {
  const Viewer viewer(folder, {"in.png", "--blur", "1", "--workspace", "inspect"});
  viewer.type_into("Block height", "32");
  viewer.wait_for_flags("--blur 1 --block 16x32");
  viewer.type_into("Block width", "64");
  const Json launch = viewer.wait_for("block_problem", "2048 threads")["launches"][0];
  EXPECT_EQ(launch["block"], (Json{16, 32}));
  EXPECT_EQ(launch["grid"], (Json{13, 5}));
}

TEST_F(Window, TheGridIsDrawnWhereTheBlocksAre) {
  save_image(flat_image({203, 131}, {0, 0, 100, 255}), folder / "flat.png");
  const Viewer viewer(folder, {"flat.png", "--block", "32x16", "--transpose"});
  viewer.xdotool({"key", "1"});
  const Json picture = viewer.wait_for([](const Json& s) { return s["zoom"] == 1; })["picture"];
  const Image screen = viewer.screenshot();
  const auto at = [&](int x, int y) {
    return screen(picture[0].get<int>() + x, picture[1].get<int>() + y);
  };
  // Transposed, a block is 16 wide and 32 high, and the grid 144 by 224.
  EXPECT_EQ(at(8, 16), (Rgba{0, 0, 100, 255}));
  EXPECT_GT(at(16, 20).r, 50);
  EXPECT_GT(at(8, 32).r, 50);
  for (const Rgba overhang : {at(142, 20), at(8, 222)}) EXPECT_GT(overhang.r, overhang.b + 50);
  for (const Rgba beyond : {at(147, 20), at(8, 227)}) EXPECT_LT(beyond.r, 30);
}

TEST_F(Window, ZoomsAboutThePointerPansAndReadsThePixel) {
  const Viewer viewer(folder, {"in.png"});
  viewer.point_at(500, 300);
  const Json before = viewer.wait_for([](const Json& s) { return !s["pixel"].is_null(); });
  const Json& pixel = before["pixel"];
  const Rgba colour = source(pixel[0], pixel[1]);
  EXPECT_EQ(pixel, (Json{pixel[0], pixel[1], colour.r, colour.g, colour.b, 255}));

  viewer.xdotool({"click", "4"});
  const Json zoomed = viewer.wait_for([&](const Json& s) { return s["zoom"] > before["zoom"]; });
  EXPECT_NEAR(zoomed["pixel"][0].get<double>(), pixel[0].get<double>(), 1);
  EXPECT_NEAR(zoomed["pixel"][1].get<double>(), pixel[1].get<double>(), 1);

  viewer.drag(600, 400, 640, 370);
  viewer.wait_for(
      [&](const Json& s) { return s["picture"][0] == zoomed["picture"][0].get<double>() + 40; });
  viewer.xdotool({"key", "f"});
  viewer.wait_for([&](const Json& s) { return s["picture"] == before["picture"]; });
}

TEST_F(Window, OpensByDialogAndDropAndKeepsThePictureOnError) {
  const Viewer viewer(folder, {"sample:chart", "--overlays", "none", "--blur", "1"});
  viewer.answer_dialog("ctrl+o", "in.png");
  viewer.wait_for("name", "in.png");

  write_text(folder / "%s ##.png", "not a picture");
  drop_on_window(viewer.display(), "file://" + folder / "%25s%20%23%23.png");
  EXPECT_EQ(viewer.wait_for("error", "%s ##.png': its format is")["name"], "in.png");
  expect_result_on_screen(viewer);

  source = random_image({90, 160}, false, 4);
  save_image(source, folder / "é.ppm");
  drop_on_window(viewer.display(), "file://" + folder / "%C3%A9.ppm");
  EXPECT_EQ(viewer.wait_for("name", "é.ppm")["error"], "");
  expect_result_on_screen(viewer);
}

TEST_F(Window, ScreenshotsAreUprightAtAnyWidthAndNeverOverwrite) {
  Viewer viewer(folder, {"in.png"});
  viewer.xdotool({"key", "ctrl+q"});
  EXPECT_EQ(viewer.process().wait(), 0);

  Image halves = flat_image({64, 64}, {0, 0, 255, 255});
  for (int y = 0; y < 32; ++y) std::ranges::fill(halves.row(y), Rgba{255, 0, 0, 255});
  save_image(halves, folder / "halves.png");
  const Finished finished = run({"env", "-C", folder.path(), "DISPLAY=" + viewer.display(),
                                 program(), "halves.png", "--window", "1001x603", "--scale", "1",
                                 "--overlays", "none", "--screenshot", "shot.png"});
  ASSERT_EQ(finished.status, 0) << finished.err;
  const auto shot = load_picture(folder / "shot.png").image;
  ASSERT_EQ(shot->size(), (Size{1001, 603}));
  EXPECT_EQ((*shot)(640, 150), (Rgba{255, 0, 0, 255}));
  EXPECT_EQ((*shot)(640, 450), (Rgba{0, 0, 255, 255}));

  const Viewer again(folder, {"in.png"});
  EXPECT_EQ(again.saved_screenshot().size(), again.saved_screenshot().size());
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 5);
}

class CudaWindow : public Window {
 protected:
  void SetUp() override {
    Window::SetUp();
    if (const std::string why = why_no_cuda(); !why.empty()) GTEST_SKIP() << why;
  }
};

TEST_F(CudaWindow, TheCpuTakesOverAfterAFault) {
  for (const char* const kernel : {"tuned", "naive"}) {
    Viewer viewer(folder, {"in.png", "--overlays", "none", "--blur", "4", "--kernel", kernel},
                  {"GRIDLENS_CUDA_FAULT=20"});
    EXPECT_THAT(viewer.wait_for("error", "The CPU has taken over")["path"].get<std::string>(),
                HasSubstr("CUDA error"));
    expect_result_on_screen(viewer);
    viewer.click("transpose");
    viewer.wait_for("flags", "--transpose");
    expect_result_on_screen(viewer);
    viewer.xdotool({"key", "ctrl+q"});
    EXPECT_EQ(viewer.process().wait(), 0);
  }
}

TEST_F(CudaWindow, SwitchesBetweenCudaAndTheCpu) {
  const Viewer viewer(folder,
                      {"in.png", "--overlays", "none", "--blur", "4", "--workspace", "inspect"});
  viewer.click("device");
  for (const char* const backend : {"CPU", "CUDA"}) {
    viewer.click(backend);
    viewer.wait_for("path", backend);
    expect_result_on_screen(viewer);
  }
}

TEST_F(CudaWindow, ALongNaiveBlurLeavesTheWindowAliveAndYieldsToNewSettings) {
  const Viewer viewer(folder, {"sample:8k", "--block", "1x1"});
  viewer.type_into("Radius", "255");  // Minutes of work.
  const int frame = viewer.wait_for("flags", "--blur 255")["frame"];
  EXPECT_EQ(viewer.wait_for([&](const Json& s) { return s["frame"] > frame + 20; })["up_to_date"],
            false);
  viewer.click("tuned");
  viewer.wait_for_flags("--blur 255 --block 1x1 --kernel tuned");
}

}  // namespace
}  // namespace gridlens
