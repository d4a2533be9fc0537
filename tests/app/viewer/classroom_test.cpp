// The inspector's tabs, the lessons and presenter mode, under xdotool.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "app/documents/recordings.hpp"
#include "app/io/pictures.hpp"
#include "app/io/saving/saving.hpp"
#include "gpu/core/support/parse.hpp"
#include "tests/support/desktop.hpp"
#include "tests/support/viewer.hpp"

namespace gridlens {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Index on_screen(const Json& state, double x, double y) {
  const double zoom = state["zoom"];
  return {static_cast<int>(state["picture"][0].get<double>() + (x * zoom)),
          static_cast<int>(state["picture"][1].get<double>() + (y * zoom))};
}

class Classroom : public testing::Test {
 protected:
  void SetUp() override { save_image(flat_image({76, 62}, {0, 0, 0, 255}), folder / "in.png"); }

  [[nodiscard]] static Words on_cpu(const Words& more) {
    return Words{"in.png", "--backend", "cpu", "--workspace", "inspect"} + more;
  }

  /// Points at the middle of a pixel of the result, once the picture has come to rest.
  static void point_at_pixel(const Viewer& viewer, int x, int y) {
    const Index at = on_screen(viewer.settled(), x + 0.5, y + 0.5);
    viewer.point_at(at.x, at.y);
  }

  static Rgba colour_at(const Viewer& viewer, double x, double y) {
    const Index at = on_screen(viewer.settled(), x, y);
    return viewer.screenshot()(at.x, at.y);
  }

  ScratchFolder folder;
};

TEST_F(Classroom, WarpsOfATypedSizeAreColouredByKind) {
  save_image(flat_image({300, 200}, {0, 0, 0, 255}), folder / "in.png");
  const Viewer viewer(folder, on_cpu({}));
  viewer.click("warps");
  viewer.type_into("Picture width", "76");
  viewer.type_into("Picture height", "62");
  viewer.click("Use a teaching kernel");
  viewer.wait_until("size", {76, 62});
  viewer.wait_for_flags("--grey bt601 --kernel naive");

  const Rgba full = colour_at(viewer, 8.5, 9);
  EXPECT_TRUE(full.g > 10 && full.r < 5) << full;
  for (const double x : {70.5, 78.5}) {
    const Rgba divergent = colour_at(viewer, x, 9);
    EXPECT_TRUE(divergent.r > 100 && divergent.b < 30) << divergent;
  }
  const Rgba idle = colour_at(viewer, 8.5, 63);
  EXPECT_TRUE(idle.r > 100 && idle.b > 80) << idle;

  viewer.click("Own");
  viewer.wait_until("size", {300, 200});
}

TEST_F(Classroom, HoveringFillsInAThreadsArithmetic) {
  const Viewer viewer(folder, on_cpu({"--blur", "2", "--block", "16x16", "--tab", "warps"}));
  point_at_pixel(viewer, 75, 51);
  EXPECT_THAT(viewer.state()["thread"].get<Words>(),
              ElementsAre("blockIdx (4, 3)   threadIdx (11, 3)   warp 1, lane 27",
                          HasSubstr("divergent: 24 of 32"), HasSubstr("4 * 16 + 11 = 75"),
                          HasSubstr("3 * 16 + 3 = 51"), HasSubstr("51 * 76 + 75 = 3951"),
                          HasSubstr("75 * 62 + 51 = 4701"), HasSubstr("x 73 to 77, y 49 to 53, 25"),
                          HasSubstr("reads 20")));
  point_at_pixel(viewer, 78, 3);
  EXPECT_THAT(viewer.state()["thread"].back().get<std::string>(), HasSubstr("78 >= 76"));

  // The same pixel of the source, with both the mapping and the picture turned.
  viewer.click("column");
  viewer.click("transpose");
  point_at_pixel(viewer, 51, 75);
  const Words turned = viewer.state()["thread"];
  EXPECT_THAT(turned.at(0), HasSubstr("blockIdx (3, 4)   threadIdx (3, 11)"));
  EXPECT_THAT(turned.at(2), testing::StartsWith("y = blockIdx.x"));
  EXPECT_THAT(turned.at(4), HasSubstr("= 3951"));
}

TEST_F(Classroom, OccupancyFollowsRegistersGpuAndCap) {
  const Viewer viewer(folder, on_cpu({"--grey", "bt601", "--block", "16x16"}));
  viewer.click("occupancy");
  viewer.wait_until("blocks_per_sm", 8);
  viewer.type_into("Registers", "34");
  viewer.wait_until("blocks_per_sm", 6);
  viewer.drag("cap", -0.1);
  viewer.wait_for("flags", "--resident 1");
  viewer.wait_until("blocks_per_sm", 1);
  viewer.drag("cap", 1.1);
  viewer.wait_for_flags("--grey bt601 --kernel naive");
  viewer.click("gpu");
  viewer.click("T4");
  viewer.wait_until("blocks_per_sm", 4);
}

TEST_F(Classroom, MemoryTracesTheClickedWarpBesideARecordedTime) {
  const Viewer viewer(folder, on_cpu({"--transpose", "--block", "32x32"}));
  viewer.click("memory");
  const Sweep recorded = std::get<Sweep>(load_recording("builtin:sweep-transpose"));
  EXPECT_EQ(viewer.wait_until("costs", {4, 32})["recorded_ms"],
            recorded.find({32, 32})->time.median);
  viewer.click("Transpose");
  viewer.click("tiled");
  viewer.wait_until("costs", {4, 1, 32, 4});
  viewer.click("Transpose");
  viewer.click("padded");
  viewer.wait_until("costs", {4, 1, 1, 4});

  point_at_pixel(viewer, 3, 70);  // Transposed, this is in the last column of blocks.
  viewer.xdotool({"click", "1"});
  viewer.wait_until("costs", {2, 1, 1, 4});
}

TEST_F(Classroom, SourceShowsTheChosenKernelInColour) {
  const Viewer viewer(folder, on_cpu({"--blur", "1", "--block", "16x16"}));
  viewer.click("source");
  const auto index_pixels = [&] {
    const int left = viewer.settled()["canvas"][2];
    const Image screen = viewer.screenshot();
    i64 count = 0;
    for (int y = 0; y < screen.height(); ++y) {
      count += std::ranges::count_if(screen.row(y).subspan(static_cast<std::size_t>(left)),
                                     [](Rgba p) { return p.g > 150 && p.b < 80; });
    }
    return count;
  };
  // blockIdx and its kin are yellow: the naive blur names them 6 times, and the tiled one 23.
  const i64 naive = index_pixels();
  EXPECT_GT(naive, 100);
  viewer.click("Blur");
  viewer.click("tiled");
  EXPECT_GT(index_pixels(), 3 * naive);
}

TEST_F(Classroom, ARadiusThatAKernelCannotTakeIsExplained) {
  const Viewer viewer(folder, on_cpu({"--blur", "5", "--kernel", "blur=tiled"}));
  viewer.type_into("Radius", "200");
  viewer.wait_for("kernel_problem", "at most 112. The tuned blur runs in its place");
  viewer.type_into("Radius", "112");
  viewer.wait_until("kernel_problem", "");
}

TEST_F(Classroom, ARecordedSweepOpensAndACellAdoptsItsShape) {
  const Viewer viewer(folder, on_cpu({}));
  viewer.click("sweep");
  viewer.click("Built in…");
  viewer.click("builtin:sweep-grey");
  viewer.wait_for("sweep", "Recorded on NVIDIA H100");
  viewer.click("fastest cell");
  const Size best = std::get<Sweep>(load_recording("builtin:sweep-grey")).fastest()->block;
  viewer.wait_for_flags(fmt::format("--grey bt601 --block {}x{}", best.width, best.height));
  viewer.click("Use its settings and size");
  viewer.wait_until("size", {3840, 2160});
}

TEST_F(Classroom, ASweepShowsProgressAndCanBeCancelledAndSaved) {
  const Viewer viewer(
      folder, {"in.png", "--backend", "sim", "--size", "640x480", "--blur", "2", "--tab", "sweep"});
  viewer.click("Measure");
  viewer.wait_for([](const Json& s) { return s["cells"] > 0; });
  viewer.click("Cancel");
  const Json stopped = viewer.wait_until("measuring", false);
  EXPECT_LT(stopped["cells"], 66);
  EXPECT_THAT(stopped["sweep"].get<std::string>(), HasSubstr("simulator"));

  viewer.click("Save…");
  viewer.name_file("part");
  viewer.wait_for("remark", "part.json");
  EXPECT_EQ(std::get<Sweep>(load_recording(folder / "part.json")).cells.size(), stopped["cells"]);
}

TEST_F(Classroom, AReplayFillsThePictureAndPlaysAndScrubs) {
  save_image(flat_image({76, 62}, {255, 255, 255, 255}), folder / "in.png");
  const Viewer viewer(folder, on_cpu({"builtin:replay-blur"}));
  viewer.xdotool({"key", "g"});
  EXPECT_EQ(viewer.wait_for("replay", "H100")["size"], (Json{1280, 720}));
  viewer.drag("timeline", -0.05);
  viewer.wait_until("position", 0);
  EXPECT_LT(colour_at(viewer, 640, 700).g, 60);
  viewer.xdotool({"key", "space"});
  viewer.wait_for([](const Json& s) { return s["position"] > 0.01; });
  viewer.drag("timeline", 1.02);
  viewer.wait_until("position", 1);
  EXPECT_GT(colour_at(viewer, 640, 700).g, 180);

  // An SM holds 6 or 8 of the 3,600 blocks, by the registers that the compiler has given them.
  viewer.click("40 SMs");
  const Json on_forty =
      viewer.wait_for([](const Json& s) { return s["waves"] == 11.25 || s["waves"] == 15; });
  viewer.click("2 SMs");
  viewer.wait_until("waves", 20 * on_forty["waves"].get<double>());
}

TEST_F(Classroom, PinnedSettingsStandBesideTheCurrentOnes) {
  const Viewer viewer(folder, on_cpu({"--transpose", "--block", "32x8"}));
  viewer.click("compare");
  viewer.click("Pin");
  viewer.type_into("Block width", "8");
  viewer.wait_until("contenders", Words{"--transpose --block 32x8", "--transpose --block 8x8"});
  viewer.click("Swap");
  viewer.wait_until("contenders", Words{"--transpose --block 8x8", "--transpose --block 32x8"});
}

TEST_F(Classroom, ABlockIsSteppedFromBarrierToBarrier) {
  const Viewer viewer(folder, on_cpu({"--levels", "auto", "--block", "8x8", "--kernel", "shared",
                                      "--tab", "barriers"}));
  viewer.wait_until("active", {64, 32, 16, 8, 4, 2, 1});
  viewer.click("→");
  viewer.wait_until("stage", 2);
  viewer.click("←");
  viewer.wait_until("stage", 1);
  viewer.click("roofline");
  viewer.wait_until("operations", 0);
}

TEST_F(Classroom, LessonsStepByKeyAndGiveTheWindowBack) {
  const Viewer viewer(folder, on_cpu({"--pool", "2"}));
  viewer.click("Lessons");
  viewer.click("Grids and warps");
  viewer.click("Pixels to threads");
  EXPECT_EQ(viewer.wait_until("size", {40, 24})["revealed"], false);
  viewer.xdotool({"key", "Down"});
  viewer.wait_until("revealed", true);
  viewer.xdotool({"key", "Right", "Next", "Right", "Left"});
  const Json third = viewer.wait_until("lesson", "Row and column order");
  EXPECT_EQ(third["revealed"], false);
  EXPECT_EQ(third["name"], "in.png");

  viewer.click("End");
  viewer.wait_for_flags("--pool 2");
  EXPECT_EQ(viewer.wait_until("size", {76, 62})["lesson"], "");
}

TEST_F(Classroom, PresenterModeFillsTheScreenWithLargerText) {
  const Viewer viewer(folder, on_cpu({"--lesson", "2"}));
  const Json before = viewer.settled();
  const auto bar_height = [](const Json& s) { return s["canvas"][1].get<double>(); };
  viewer.xdotool({"key", "F5"});
  viewer.wait_for([&](const Json& s) { return bar_height(s) > 1.15 * bar_height(before); });
  EXPECT_GT(viewer.screenshot().width(), 1280);
  viewer.xdotool({"key", "Escape"});
  viewer.wait_until("canvas", before["canvas"]);
}

TEST_F(Classroom, ASavedSceneComesBackAndADamagedOneChangesNothing) {
  Json saved;
  {
    const Viewer viewer(
        folder, on_cpu({"--size", "50x40", "--blur", "3", "--block", "8x4", "--tab", "memory"}));
    viewer.xdotool({"key", "plus"});
    viewer.drag(500, 400, 530, 380);
    viewer.answer_dialog("ctrl+e", "mine");
    saved = viewer.wait_for("remark", "mine.toml");
  }
  const Viewer viewer(folder, {"--backend", "cpu", "--scene", "mine.toml"});
  const auto expect_as_saved = [&] {
    const Json state = viewer.settled();
    for (const char* const field : {"name", "size", "flags", "tab"}) {
      EXPECT_EQ(state[field], saved[field]) << field;
    }
    for (std::size_t i = 0; i < 4; ++i) {
      EXPECT_NEAR(state["picture"][i].get<double>(), saved["picture"][i].get<double>(), 0.01);
    }
  };
  expect_as_saved();
  write_text(folder / "bad.toml",
             "version = 1\nsize = '9x9'\nrecordings = ['gone.json']\n[settings]\npool = 2\n");
  drop_on_window(viewer.display(), "file://" + folder / "bad.toml");
  viewer.wait_for("error", "gone.json");
  expect_as_saved();
}

TEST_F(Classroom, FlagsAndAPictureOverrideAScene) {
  write_text(folder / "scene.toml",
             "version = 1\ntitle = 'Größe 100%s'\npicture = 'gone.png'\n[settings]\nblur = "
             "2\nkernel = 'blur=tiled'\n");
  const Viewer viewer(folder, on_cpu({"scene.toml", "--block", "8x8"}));
  viewer.wait_for_flags("--blur 2 --block 8x8 --kernel blur=tiled");
  EXPECT_EQ(viewer.wait_until("lesson", "Größe 100%s")["error"], "");
}

TEST_F(Classroom, WhatIsDrawnDoesNotGrowWithTheGrid) {
  const Viewer viewer(folder, {"sample:8k", "--backend", "cpu", "--grey", "mean", "--block", "1x1",
                               "--tab", "replay"});
  viewer.click("132 SMs");
  for (int doubling = 0; doubling < 9; ++doubling) {
    EXPECT_LT(viewer.settled()["vertices"], 300'000);  // The grid has 33 million blocks.
    viewer.xdotool({"key", "plus"});
  }
}

TEST_F(Classroom, EveryTabOpensFromTheListInANarrowWindow) {
  const Viewer viewer(folder, on_cpu({"--window", "800x880", "--blur", "1", "--block", "8x8"}));
  for (const char* const title : {"Warps", "Occupancy", "Memory", "Barriers", "Roofline", "Source",
                                  "Sweep", "Replay", "Compare"}) {
    viewer.click("tab");
    viewer.click(title);
    viewer.wait_until("tab", normalised(title));
    std::ignore = viewer.settled();
  }
}

TEST_F(Classroom, BothSidesOfASizeCanBeTypedAtOnce) {
  const Viewer viewer(folder, {"sample:4k", "--backend", "cpu", "--tab", "warps"});
  viewer.type_into("Picture width", "4000\t62");
  viewer.wait_until("size", {4000, 62});
}

TEST_F(Classroom, ACellKeepsAKernelThatTheLastBlockDidNotFit) {
  const Viewer viewer(folder, on_cpu({"builtin:sweep-grey", "--blur", "110", "--kernel",
                                      "blur=tiled", "--block", "32x32"}));
  viewer.click("fastest cell");
  EXPECT_THAT(viewer.settled()["flags"].get<std::string>(),
              testing::AllOf(HasSubstr("blur=tiled"), testing::Not(HasSubstr("32x32"))));
}

TEST_F(Classroom, AnUnsavedSweepOutlastsALessonsRecording) {
  const Viewer viewer(folder, {"in.png", "--backend", "sim", "--tab", "sweep"});
  viewer.click("Measure");
  viewer.wait_until("cells", 66);
  write_text(folder / "a.toml", "version = 1\nrecordings = 'builtin:sweep-grey'");
  viewer.answer_dialog("ctrl+o", "a.toml");
  EXPECT_THAT(viewer.wait_for("remark", "not saved")["sweep"].get<std::string>(),
              HasSubstr("simulator"));
}

TEST_F(Classroom, ASceneThatCannotOpenIsNamedAndCanBeSteppedOver) {
  write_text(folder / "1.toml", "version = 1\ntitle = 'one'\nrecordings = 'builtin:sweep-grey'");
  write_text(folder / "2.toml", "version = 1\npicture = 'gone.jpg'");
  write_text(folder / "3.toml", "version = 1\ntitle = 'three'\nsize = '9x9'");
  const Viewer viewer(folder, {"--backend", "cpu", "--scene", "."});
  viewer.xdotool({"key", "Right"});
  EXPECT_EQ(viewer.wait_for("error", "2.toml': picture: ")["lesson"], "one");
  viewer.xdotool({"key", "Right"});
  viewer.wait_until("lesson", "three");
  viewer.click("End");
  EXPECT_EQ(viewer.wait_until("size", {1920, 1080})["sweep"], "");
}

class CudaClassroom : public Classroom {
 protected:
  void SetUp() override {
    if (const std::string why = why_no_cuda(); !why.empty()) GTEST_SKIP() << why;
  }
};

TEST_F(CudaClassroom, OccupancyIsTheRuntimesOwn) {
  const Viewer viewer(folder, {"--blur", "3", "--tab", "occupancy"});
  const Json tuned = viewer.state();
  EXPECT_EQ(tuned["blocks_per_sm"], tuned["runtime_blocks_per_sm"]);
  viewer.click("naive");
  viewer.drag("cap", -0.1);
  EXPECT_EQ(viewer.wait_until("runtime_blocks_per_sm", 1)["blocks_per_sm"], 1);
}

TEST_F(CudaClassroom, SweepsRecordsAndCompares) {
  const Viewer viewer(folder, {"--tab", "sweep"});
  viewer.click("Measure");
  viewer.wait_until("cells", 66);
  viewer.wait_until("measuring", false);

  viewer.click("replay");
  viewer.click("Record");
  viewer.wait_for("replay", "Recorded on");
  viewer.click("Save…");
  viewer.name_file("launch");
  viewer.wait_for("remark", "launch.json");
  EXPECT_EQ(std::get<Replay>(load_recording(folder / "launch.json")).grid, (Size{120, 68}));

  viewer.click("compare");
  viewer.click("Pin");
  viewer.click("column");
  const Json times = viewer.wait_for([](const Json& s) {
    return s.contains("contest_ms") && s["up_to_date"] == true && s["measuring"] == false;
  })["contest_ms"];
  EXPECT_THAT(times.get<std::vector<double>>(), ElementsAre(testing::Gt(0), testing::Gt(0)));
  EXPECT_EQ(viewer.state()["error"], "");
}

}  // namespace
}  // namespace gridlens
