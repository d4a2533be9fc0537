// The Lab tab, under xdotool.
#include "gpu/analysis/exercises.hpp"
#include "tests/support/student_kernels.hpp"
#include "tests/support/student_programs.hpp"
#include "tests/support/viewing.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;
using namespace student;
using testing::HasSubstr;

class LabWindow : public ViewingOn {
 protected:
  [[nodiscard]] Words data() const { return {"XDG_DATA_HOME=" + folder / "data"}; }
  [[nodiscard]] Words with_source(const std::string& kernel, const Words& more) const {
    write_text(folder / "k.cu", kernel);
    return plain + Words{"--source", "k.cu", "--tab", "lab"} + more;
  }

  static Json lab_until(const Viewer& viewer, const char* field, const Json& value) {
    return viewer.wait_for([&](const Json& s) {
      return s["lab"][field] == value && s["lab"]["building"] == false && s["up_to_date"] == true;
    })["lab"];
  }

  /// As another editor would, and waits until it has run.
  [[nodiscard]] Json save(const Viewer& viewer, const std::string& kernel) const {
    const Json before = viewer.state()["lab"]["edition"];
    write_text(folder / "k.cu", kernel);
    return viewer.wait_for([&](const Json& s) {
      const Json& lab = s["lab"];
      return lab["text"] == kernel && lab["edition"] != before && lab["building"] == false &&
             s["up_to_date"] == true;
    })["lab"];
  }

  void expect_on_screen(const Viewer& viewer, const std::string& words) const {
    const Image right = filtered(words);
    std::ignore = viewer.settled();
    EXPECT_TRUE(same_pixels(on_screen(viewer, right.size()), right)) << words;
  }
};
INSTANTIATE_TEST_SUITE_P(, LabWindow, testing::Values("cpu", "cuda"),
                         [](const auto& named) { return named.param; });

TEST_P(LabWindow, AnArrayIsCheckedAndItsKernelStepped) {
  const Viewer viewer(
      folder,
      with_source(changed(histogram(), "own[t]);", "own[t] > 0);"), {"--exercise", "histogram"}),
      data());
  lab_until(viewer, "verdict", "incomplete");
  std::ignore = save(viewer, histogram());
  EXPECT_EQ(lab_until(viewer, "trials", 7)["verdict"], "right");
  viewer.click("inspect");
  viewer.click("barriers");
  viewer.wait_until("active", {256, 256, 256});
}

TEST_P(LabWindow, TheBlocksFieldsFollowTheFile) {
  const Viewer viewer(
      folder, with_source("// gridlens: --block 64x2\n" + copy(), {"--channels", "gb"}), data());
  lab_until(viewer, "verdict", "unchanged");
  viewer.type_into("Block width", "32");
  EXPECT_THAT(viewer.settled()["flags"].get<std::string>(), HasSubstr("--block 32x2"));
}

TEST_P(LabWindow, AnExerciseIsTypedRunCheckedAndKept) {
  const std::string file = folder / "data/gridlens/lab/remove-red.cu";
  {
    Viewer viewer(folder, plain + Words{"--tab", "lab"}, data());
    viewer.click("1. Remove the red");
    EXPECT_EQ(lab_until(viewer, "verdict", "unchanged")["file"], file);

    viewer.click("editor");
    viewer.press({"ctrl+End", "Up", "Up"});
    viewer.xdotool({"type", "  pixel.x = 0;"});
    viewer.press({"Return", "ctrl+Return"});
    const Json lab = lab_until(viewer, "trials", 10);
    EXPECT_EQ(lab["verdict"], "right");
    EXPECT_EQ(lab["editing"], true);
    EXPECT_THAT(read_text(file), HasSubstr("\n  pixel.x = 0;\n    out["));
    EXPECT_EQ(viewer.state()["flags"], "--channels gb");  // No letter was taken for a shortcut.

    viewer.xdotool({"type", "/* kept */"});
    viewer.press({"Escape"});
    EXPECT_THAT(lab_until(viewer, "editing", false)["text"].get<std::string>(),
                HasSubstr("/* kept */"));
    expect_on_screen(viewer, "channels=gb");
    viewer.click("editor");
    viewer.xdotool({"type", "//last"});
    viewer.xdotool({"key", "ctrl+q"});
    EXPECT_EQ(viewer.process().wait(), 0);
  }
  const std::string typed = read_text(file);
  EXPECT_THAT(typed, HasSubstr("//last"));

  const Viewer again(folder, plain + Words{"--exercise", "1", "--tab", "lab"}, data());
  lab_until(again, "verdict", "right");
  again.click("Files…");
  again.click("Start the exercise over");
  lab_until(again, "verdict", "unchanged");
  EXPECT_EQ(read_text(file), exercises().front().starter());
  EXPECT_EQ(read_text(folder / "data/gridlens/lab/remove-red-2.cu"), typed);
}

TEST_P(LabWindow, UndoAndACopyOutliveAnyLoss) {
  const std::string text = copy() + "// " + std::string(3000, 'k') + '\n';
  const Viewer viewer(folder, with_source(text, {}), data());
  lab_until(viewer, "shown", true);
  viewer.click("editor");
  viewer.press({"ctrl+a", "Tab"});
  viewer.wait_for([](const Json& s) {
    return s["lab"]["text"].get<std::string>().starts_with("  __global__");
  });
  viewer.press({"shift+Tab"});
  lab_until(viewer, "text", text);
  viewer.press({"ctrl+a", "x"});
  lab_until(viewer, "text", "x");
  viewer.press({"Escape"});
  viewer.click("editor");
  viewer.press({"ctrl+z"});
  lab_until(viewer, "text", text);
  viewer.press({"ctrl+y"});
  EXPECT_TRUE(eventually([&] { return read_text(folder / "k.cu") == "x"; }));

  std::ignore = save(viewer, remove_red());
  EXPECT_EQ(read_text(folder / "k-2.cu"), "x");
  // Neither another program's save nor a shortcut takes the keys from the editor.
  viewer.press({"ctrl+0", "ctrl+z", "ctrl+z"});
  lab_until(viewer, "text", text);
}

TEST_P(LabWindow, TheLastGoodPictureOutlivesEachKindOfFault) {
  const Viewer viewer(folder, with_source(remove_red(), {"--channels", "gb", "--time-limit", "1"}),
                      data());
  lab_until(viewer, "trials", 10);

  write_text(folder / "k.cu", bounded("\n  out[0] = pixle;"));
  lab_until(viewer, "error_lines", {6});
  expect_on_screen(viewer, "channels=gb");

  const std::array<std::pair<std::string, const char*>, 4> faults{
      {{bounded("out[y * width + x + 1] = in[0];"), "past its end"},
       {bounded("out[2000000000] = in[0];"), "thread (0, 0) of block (0, 0) writes"},
       {bounded("__trap();"), "__trap"},
       {slow(), "time limit"}}};
  bool red = false;
  for (const auto& [kernel, words] : faults) {
    EXPECT_THAT(save(viewer, kernel)["fault"].get<std::string>(), HasSubstr(words));
    expect_on_screen(viewer, red ? "" : "channels=gb");
    red = !red;
    EXPECT_EQ(save(viewer, red ? copy() : remove_red())["fault"], "");
    expect_on_screen(viewer, red ? "" : "channels=gb");
  }
  // The viewer's own device is as good as before.
  viewer.click("tuned");
  viewer.press({"t"});
  viewer.wait_for_flags("--channels gb --transpose");
  expect_on_screen(viewer, "channels=gb transpose");
  EXPECT_EQ(viewer.state()["error"], "");
  EXPECT_THAT(viewer.state()["path"].get<std::string>(),
              HasSubstr(GetParam() == "cuda" ? "CUDA" : "CPU ("));
}

TEST_P(LabWindow, TheControlsAndTheSweepWorkOnTheKernel) {
  const Viewer viewer(folder, with_source(blur(), {"--blur", "1"}), data());
  viewer.type_into("Radius", "2");
  viewer.type_into("Block width", "32");
  viewer.wait_for_flags("--blur 2 --block 32x16 --kernel tuned");
  const Json state = viewer.wait_for([](const Json& s) { return !s["lab"]["rivals"].is_null(); });
  EXPECT_EQ(state["launches"][0]["grid"], Json({7, 9}));
  EXPECT_GT(state["total_ms"], 0);
  // Times are compared only on a GPU, and sectors anywhere.
  EXPECT_EQ(state["lab"]["rivals"][0] > 0, GetParam() == "cuda");
  EXPECT_EQ(state["lab"]["rivals"][1] > 0, GetParam() == "cuda");
  EXPECT_GT(state["lab"]["rivals"][2], 0);
  expect_on_screen(viewer, "blur=2 round=zero");

  viewer.answer_dialog("ctrl+s", "mine.png");
  viewer.wait_for("remark", "Saved");
  EXPECT_TRUE(same_pixels(*load_picture(folder / "mine.png").image, filtered("blur=2 round=zero")));

  viewer.click("inspect");
  viewer.click("occupancy");
  viewer.wait_for(
      [](const Json& s) { return s.contains("blocks_per_sm") && s["blocks_per_sm"] > 0; });
  for (const char* const tab :
       {"warps", "memory", "source", "replay", "compare", "numbers", "sweep"}) {
    viewer.click(tab);
  }
  viewer.click("Measure");
  viewer.wait_for([](const Json& s) { return s["cells"] >= 3; });
  EXPECT_THAT(viewer.state()["sweep"].get<std::string>(), HasSubstr("a kernel from the Lab"));
  EXPECT_EQ(viewer.state()["error"], "");
}

TEST_P(LabWindow, UnwrittenPixelsAreStripedAndTheDifferenceIsMapped) {
  const Viewer viewer(
      folder, with_source(changed(remove_red(), "y >= height", "y >= 128"), {"--channels", "gb"}),
      data());
  EXPECT_EQ(lab_until(viewer, "verdict", "floored_grid")["unwritten"], 3 * 203);
  const Image marked = on_screen(viewer, source.size());
  EXPECT_EQ(marked(0, 128), kUnwrittenColour);
  EXPECT_EQ(marked(0, 127), filtered("channels=gb")(0, 127));

  viewer.click("Difference");
  std::ignore = viewer.settled();
  const Image map = on_screen(viewer, source.size());
  EXPECT_GT(map(5, 129).r, 200);
  EXPECT_LT(map(5, 100).r, 64);
  viewer.click("Right answer");
  expect_on_screen(viewer, "channels=gb");
}

TEST_P(LabWindow, ItOpensThoughTheInspectorWasHiddenAndAFailedSizeHasAWayBack) {
  fs::create_directories(folder / "config/gridlens");
  write_text(folder / "config/gridlens/preferences.json",
             R"({"version": 1, "switches": {"inspector": false}})");
  write_text(folder / "k.cu", changed(remove_red(), "p.x = 0", "p.x = width == 43 ? 9 : 0"));
  const Viewer viewer(folder, {"in.png", "k.cu", "--channels", "gb", "--backend", GetParam()},
                      data() + Words{"XDG_CONFIG_HOME=" + folder / "config"});
  lab_until(viewer, "trials", 1);
  viewer.click("Go to that size");
  lab_until(viewer, "verdict", "unknown");
  viewer.click("Back to the whole picture");
  lab_until(viewer, "verdict", "right");
  EXPECT_EQ(viewer.state()["launches"][0]["grid"], Json({13, 9}));
}

TEST_P(LabWindow, AProgramShowsItsLaunchesAndCanBeStopped) {
  write_text(folder / "course.h", kCourseHeader);
  write_text(folder / "k.cu", kPrograms[0].source);
  const Viewer viewer(folder, plain + Words{"k.cu", "--tab", "lab"}, data());
  const auto program_until = [&](const char* field, const std::string& part) {
    return viewer.wait_for([&](const Json& s) {
      const Json& program = s["lab"]["program"];
      return !program.is_null() && program[field].dump().find(part) != std::string::npos;
    })["lab"]["program"];
  };
  const Json ended = program_until("ending", "status 0, after 2 launches");
  EXPECT_EQ(ended["output"].get<std::string>() + '\n', kPrograms[0].output);
  program_until("drawn", "[[200,3],[200,1],[200,1]]");
  viewer.click("second launch");
  program_until("drawn", "[[200,1],[200,1],[200,1]]");

  write_text(folder / "k.cu", changed(kPrograms[0].source, "col < width &&", ""));
  EXPECT_EQ(program_until("ending", "has a fault")["line"], 6);

  write_text(folder / "k.cu", "#include <cstdio>\nint main() { puts(\"here\"); while (true) {} }");
  program_until("output", "here");
  viewer.click("Stop");
  program_until("ending", "was stopped.");
}

TEST_P(LabWindow, ARungOpensInTheLabAndItsBindingCanBeChanged) {
  const Viewer viewer(folder, plain + Words{"--blur", "2", "--kernel", "tiled", "--tab", "source"},
                      data());
  viewer.click("Open in the Lab");
  const Json lab = lab_until(viewer, "verdict", "right");
  EXPECT_THAT(lab["file"].get<std::string>(), testing::EndsWith("blur-tiled.cu"));
  EXPECT_THAT(lab["binding"].get<std::string>(), HasSubstr("radius=radius"));
  viewer.click("binding");
  viewer.click("bind");
  viewer.press({"End"});
  viewer.xdotool({"type", ",radius=1"});
  viewer.press({"Return"});
  lab_until(viewer, "verdict", "wrong_radius");
}

TEST_P(LabWindow, TheLineThatWastesTheMostIsMarked) {
  const Viewer viewer(folder, with_source(transpose(), {"--transpose"}), data());
  EXPECT_EQ(lab_until(viewer, "worst_line", 5)["verdict"], "right");
}

TEST_P(LabWindow, AResultFileIsWatched) {
  // The overlays are of our launch, so they stay off the user's picture.
  const Viewer viewer(folder,
                      plain + Words{"--result", "out.bmp", "--blur", "2", "--tab", "lab",
                                    "--overlays", "timing,grid"},
                      data());
  viewer.wait_for(
      [](const Json& s) { return !s["lab"]["result_problem"].get<std::string>().empty(); });
  save_image(filtered("blur=3"), folder / "out.bmp");
  lab_until(viewer, "verdict", "wrong_radius");
  expect_on_screen(viewer, "blur=3");
  save_image(filtered("blur=2"), folder / "out.bmp");
  lab_until(viewer, "verdict", "right");
}

TEST_P(LabWindow, AnAssignmentOpensItsStarterAndIsMarkedByItsAnswer) {
  write_text(folder / "hw.toml", "version = 1\npicture = 'in.png'\n[assignment]\nstarter = '''\n" +
                                     copy() + "'''\nanswer = '''\n" + remove_red() + "'''\n");
  const std::string file = folder / "data/gridlens/lab/assignment-hw.cu";
  const Viewer viewer(folder, {"hw.toml", "--backend", GetParam()}, data());
  EXPECT_EQ(lab_until(viewer, "unagreed", true)["text"], copy());
  viewer.click("Run this kernel");
  EXPECT_EQ(lab_until(viewer, "verdict", "unchanged")["file"], file);
  write_text(file, remove_red());
  EXPECT_EQ(lab_until(viewer, "trials", 10)["verdict"], "right");
}

TEST_P(LabWindow, AScenesKernelWaitsToBeAgreedTo) {
  {
    const Viewer viewer(folder, with_source(remove_red(), {}), data());
    lab_until(viewer, "shown", true);
    viewer.answer_dialog("ctrl+e", "scene.toml");
    viewer.wait_for("remark", "Saved");
  }
  EXPECT_THAT(read_text(folder / "scene.toml"), HasSubstr("source = \"k.cu\""));
  const Viewer viewer(folder, {"scene.toml", "--backend", GetParam()}, data());
  lab_until(viewer, "unagreed", true);
  write_text(folder / "k.cu", remove_red() + "\n");
  lab_until(viewer, "text", remove_red() + "\n");
  viewer.press({"ctrl+Return"});
  viewer.click("own");
  expect_on_screen(viewer, "");
  EXPECT_EQ(viewer.state()["lab"]["edition"], 0);
  viewer.click("Run this kernel");
  lab_until(viewer, "shown", true);
  expect_on_screen(viewer, "channels=gb");
}

TEST_P(LabWindow, TextThatCannotGoIntoItsFileGoesIntoAnother) {
  fs::create_directory(folder / "gone");
  write_text(folder / "gone/k.cu", copy());
  const Viewer viewer(folder, plain + Words{"gone/k.cu", "--tab", "lab"}, data());
  lab_until(viewer, "shown", true);
  fs::remove_all(folder / "gone");
  viewer.click("editor");
  viewer.xdotool({"type", "//mine"});
  viewer.wait_for("error", "Your kernel is now");
  const std::string rescued = folder / "data/gridlens/lab/k.cu";
  EXPECT_TRUE(eventually([&] { return read_text(rescued) == copy() + "//mine"; }));
  EXPECT_EQ(viewer.state()["lab"]["file"], rescued);
}

}  // namespace
}  // namespace gridlens
