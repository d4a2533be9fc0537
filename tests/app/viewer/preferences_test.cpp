// Undo, the window's own arrangement, and what lasts from one start to the next.
#include "app/documents/preference_file.hpp"

#include "tests/support/desktop.hpp"
#include "tests/support/viewing.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Habits : public Viewing {
 protected:
  ScratchFolder config;
  Words variables{"XDG_CONFIG_HOME=" + config.path().string()};
  std::string path = config / "gridlens/preferences.json";

  void store(const std::string& text) const {
    fs::create_directories(config / "gridlens");
    write_text(path, text);
  }
};

TEST_F(Habits, UndoRedoAndResetTakeADragAsOneStep) {
  const Viewer viewer(folder, {"in.png", "--transpose"});
  viewer.drag("radius slider", 1.1);
  viewer.wait_for_flags("--blur 255 --transpose");
  const auto gives = [&](const char* key, const char* flags) {
    viewer.press({key});
    EXPECT_EQ(viewer.state()["flags"], flags) << key;
  };
  gives("r", "");
  gives("ctrl+z", "--blur 255 --transpose");
  gives("ctrl+z", "--transpose");
  gives("ctrl+z", "--transpose");
  gives("ctrl+shift+z", "--blur 255 --transpose");
  gives("t", "--blur 255");
  gives("ctrl+y", "--blur 255");
}

TEST_F(Habits, ALetterKeyWorksByItsPlaceOnALayoutWithNoLatinLetters) {
  if (std::getenv("GRIDLENS_TEST_DISPLAY") != nullptr) {
    GTEST_SKIP() << "it would change that display's layout";
  }
  const Viewer viewer(folder, plain);
  viewer.press({"shift"});  // A keyboard gets a layout of its own with its first key.
  ASSERT_EQ(run({"setxkbmap", "-display", viewer.display(), "ru"}).status, 0);
  viewer.press({"56"});
  EXPECT_EQ(viewer.state()["flags"], "--blur 5");
}

TEST_F(Habits, ShortcutsFollowTheLayoutInTheEditorAndOnTheTopRow) {
  if (std::getenv("GRIDLENS_TEST_DISPLAY") != nullptr) {
    GTEST_SKIP() << "it would change that display's layout";
  }
  write_text(folder / "k.cu", "// old");
  const Viewer viewer(folder, {"in.png", "k.cu", "--backend", "cpu"},
                      {"XDG_DATA_HOME=" + folder / "data"});
  const auto use_layout = [&](const Words& layout) {
    viewer.press({"shift"});
    ASSERT_EQ(run(Words{"setxkbmap", "-display", viewer.display()} + layout).status, 0);
    viewer.press({"shift"});
  };
  const auto holds = [&](const char* text) {
    viewer.wait_for([&](const Json& s) { return s["lab"]["text"] == text; });
  };
  // The numbers are X11's for the keys' places: 10 and 19 are 1 and 0, 24 is Q, and 60 the full
  // stop.
  viewer.press({"ctrl+minus"});
  use_layout({"fr"});
  viewer.press({"10", "ctrl+19"});
  viewer.wait_for([](const Json& s) { return s["zoom"] == 1 && s["scale"] == 1; });
  viewer.click("editor");
  viewer.press({"ctrl+24", "Delete"});
  holds("");
  use_layout({"us", "-variant", "dvorak"});
  write_text(folder / "copied", "// new");
  viewer.xclip({folder / "copied"});
  viewer.press({"ctrl+60"});
  holds("// new");
}

TEST_F(Habits, FullScreenHasOnlyThePictureAndTheSheetListsTheKeys) {
  const Viewer viewer(folder, plain);
  const Json canvas = viewer.settled()["canvas"];
  viewer.press({"F11"});
  viewer.wait_until("canvas", {0, 0, 1400, 900});
  viewer.press({"Escape"});
  viewer.wait_until("canvas", canvas);
  viewer.press({"question"});
  EXPECT_TRUE(viewer.state()["controls"].contains("keys sheet"));
  viewer.press({"Escape"});
  EXPECT_FALSE(viewer.state()["controls"].contains("keys sheet"));
}

TEST_F(Habits, SwitchesAndRecentFilesLastAndNothingIsLeftInTheFolder) {
  {
    Viewer first(folder, {"in.png", "--overlays", "timing"}, variables);
    first.press({"h", "i"});
    first.xdotool({"key", "ctrl+q"});
    EXPECT_EQ(first.process().wait(), 0);
  }
  EXPECT_EQ(Json::parse(read_text(path)),
            (Json{{"version", 1},
                  {"recent", {folder / "in.png"}},
                  {"switches", {{"histogram", true}, {"inspector", true}, {"lab", false}}}}));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
  const Viewer second(folder, {}, variables);
  EXPECT_EQ(second.wait_for([](const Json& s) { return !s["histogram"].is_null(); })["workspace"],
            "inspect");
  for (const char* const control : {"File", "Open recent", "most recent"}) second.click(control);
  shows(second, "in.png");
}

TEST_F(Habits, ScaleFollowsTheMonitorUntilItIsOverridden) {
  const Viewer viewer(folder, plain, variables);
  set_monitor_dpi(viewer.display(), 144);
  const auto starts_at = [&] {
    const Process other(
        Words{"env", "DISPLAY=" + viewer.display(), "GRIDLENS_STATE_FILE=" + config / "state"} +
        variables + Words{program(), "sample:chart"});
    EXPECT_TRUE(eventually([&] { return fs::exists(config / "state"); }));
    return Json::parse(read_text(config / "state"))["scale"];
  };
  EXPECT_EQ(starts_at(), 1.5);
  fs::remove(config / "state");
  set_monitor_dpi(viewer.display(), 96);

  const double left = viewer.settled()["canvas"][0];
  viewer.press({"ctrl+equal"});
  EXPECT_EQ(viewer.settled()["canvas"][0], left * 1.25);
  viewer.press({"ctrl+minus", "ctrl+minus"});
  EXPECT_EQ(viewer.settled()["scale"], 0.75);
  EXPECT_EQ(viewer.screenshot()(400, 5), (Rgba{41, 43, 49, 255})) << "the menu bar is still drawn";
  EXPECT_EQ(starts_at(), 0.75);
  viewer.press({"ctrl+0"});
  std::ignore = viewer.settled();
  EXPECT_FALSE(load_preferences(path).scale);
}

TEST_F(Habits, EveryKeyOfVersionOneOpens) {
  store(
      "\xEF\xBB\xBF"
      R"({"version": 1, "scale": "1,5", "window": [1000, 700], "recent": ["/b", "/a"],
            "switches": {"grid": false, "keep_view": true}})"
      "\r\n");
  EXPECT_EQ(
      load_preferences(path),
      (Preferences{{{"grid", false}, {"keep_view", true}}, 1.5F, Size{1000, 700}, {"/b", "/a"}}));
}

TEST_F(Habits, AFileThatCannotBeReadIsLeftAsItIs) {
  for (const auto& [text, cause] :
       {std::pair(R"({"version": 2})", "newer gridlens"),
        {"{\n\"version\": 1,,", "line 2"},
        {R"({"version": 1, "switches": {"grid": 3}})", "switches.grid"}}) {
    store(text);
    EXPECT_THAT([&] { save_preferences(path, {}, {{}, 2.F, {}, {}}); },
                ThrowsMessage<Error>(HasSubstr(cause)));
    EXPECT_EQ(read_text(path), text);
  }
  const std::string before = read_text(path);
  const Viewer viewer(folder, plain, variables);
  viewer.press({"h"});
  EXPECT_THAT(viewer.settled()["error"].get<std::string>(), HasSubstr("switches.grid"));
  EXPECT_EQ(read_text(path), before);
}

TEST_F(Habits, TwoWindowsKeepEachOthersChanges) {
  const Preferences start{{}, {}, {}, {"/a", "/b"}};
  save_preferences(path, {}, start);
  save_preferences(path, start, {{{"grid", false}}, {}, {}, {"/caf\xE9", "/a", "/b"}});
  save_preferences(path, start, {{}, 2.F, {}, {"/d", "/b", "/a"}});
  EXPECT_EQ(load_preferences(path),
            (Preferences{{{"grid", false}}, 2.F, {}, {"/d", "/b", "/caf\xE9", "/a"}}));
}

}  // namespace
}  // namespace gridlens
