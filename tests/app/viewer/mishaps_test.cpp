// Interrupts, huge inputs and unlucky moments, which must lose nothing and end nothing.
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <csignal>

#include "app/documents/fields.hpp"
#include "app/documents/recordings.hpp"
#include "app/documents/scene_file.hpp"
#include "tests/support/commands.hpp"
#include "tests/support/desktop.hpp"
#include "tests/support/viewing.hpp"
#include "ui/platform/window.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Mishaps = Commands;
using WindowMishaps = Viewing;

/// Any {} in the text becomes the number of its copy.
std::string repeated(const std::string& text, int count) {
  std::string all;
  for (int i = 0; i < count; ++i) all += fmt::format(fmt::runtime(text), i);
  return all;
}

TEST_F(Mishaps, AWakeUpBeforeThereIsAWindowDoesNotReachGlfw) {
  ui::Window::wake();
  EXPECT_EQ(glfwGetError(nullptr), GLFW_NO_ERROR);
}

TEST_F(Mishaps, JsonPastTheLimitsIsRefused) {
  const auto expect_refusal = [](const std::string& text, const char* cause) {
    EXPECT_THAT([&] { parse_json(text); }, ThrowsMessage<Error>(HasSubstr(cause)));
  };
  expect_refusal("{" + repeated(R"("k{}": 0,)", 80'000) + R"("z": 0})", "1,000 keys");
  expect_refusal(std::string(400'000, '[') + std::string(400'000, ']'), "32 levels");
  expect_refusal(repeated("{{\"a\":\n", 40), "line 33");
  const std::string many_small = repeated(R"({{"a": 1.5, "it's": "[[\"#:"}},)", 5000);
  EXPECT_EQ(parse_json("[" + many_small + "0]").size(), 5001);
}

TEST_F(Mishaps, TomlPastTheLimitsIsRefused) {
  const auto load = [&](const std::string& text) {
    write_text(folder / "a.toml", "version = 1\n" + text);
    return load_scenes(folder / "a.toml");
  };
  const auto expect_refusal = [&](const std::string& text, const char* cause) {
    EXPECT_THAT([&] { load(text); }, ThrowsMessage<Error>(HasSubstr(cause))) << text.substr(0, 20);
  };
  expect_refusal(repeated("k{} = 0\n", 80'000), "1,000 keys");
  expect_refusal(repeated("[k{}.a]\n", 80'000), "1,000 keys");
  expect_refusal(repeated("a.", 200'000) + "a = 1", "32 levels");
  expect_refusal("[" + repeated("'a'.", 100'000) + "a]", "32 levels");
  expect_refusal("a = " + std::string(400'000, '['), "32 levels");
  expect_refusal("title = '''it's'''\n" + repeated("a.", 200'000), "32 levels");
  const std::string prose = repeated("a = [b. \"c\" it's\n", 2000) + "end";
  const std::string scene = "# " + std::string(99, '[') + "\ncaption = '''" + prose + "'''";
  EXPECT_THAT(load(scene).front().words.caption, testing::EndsWith("end"));
}

TEST_F(Mishaps, ABatchCountsItsMemoryInBytes) {
  write_text(folder / "a.ppm", "P6 6000 4000 65535\n");
  fs::resize_file(folder / "a.ppm",
                  fs::file_size(folder / "a.ppm") + (std::size_t{6} * 6000 * 4000));
  for (const char* const name : {"b.ppm", "c.ppm"}) {
    fs::create_hard_link(folder / "a.ppm", folder / name);
  }
  const Finished finished = gridlens(
      {"render", "a.ppm", "b.ppm", "c.ppm", "-o", "out", "--format", "pgm", "--backend", "cpu"},
      {"time", "-q", "-o", folder / "kib", "-f", "%M"});
  ASSERT_EQ(finished.status, 0) << finished.err;
  EXPECT_LT(std::stoi(read_text(folder / "kib")), 2'000'000);
}

TEST_F(Mishaps, ABatchNamesWhatItSkips) {
  fs::create_directories(folder / "in/inner");
  for (const char* const name : {"in/a.png", "in/.hidden.png", "in/film.mov"}) {
    fs::copy(folder / "in.png", folder / name);
  }
  write_text(folder / "in/.DS_Store", "?");
  const Finished finished = gridlens({"render", "in", "-o", "out"});
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.err,
              testing::AllOf(HasSubstr(".hidden.png"), HasSubstr("film.mov"), HasSubstr("inner/"),
                             testing::Not(HasSubstr("DS_Store"))));
}

TEST_F(Mishaps, AnInterruptedSaveLeavesNoPartialFile) {
  // The loop sends the signal while the partial file exists.
  const Finished finished = gridlens(
      {"render", "sample:4k", "-o", "big.pfm", "--backend", "cpu"},
      {"bash", "-c",
       R"("$0" "$@" & while [[ ! -e .gridlens.part ]] && kill -0 $!; do :; done; kill $!; wait $!)"});
  EXPECT_EQ(finished.status, 128 + SIGTERM);
  EXPECT_FALSE(fs::exists(folder / ".gridlens.part"));
}

TEST_F(Mishaps, AnInterruptedCompilerLeavesNoFolder) {
  fs::create_directory(folder / "tmp");
  write_text(folder / "k.cu", gridlens({"starter", "grey"}).out);
  write_text(folder / "slow.sh", "mktemp && touch started && sleep 100");
  Process check({"env", "-C", folder.path(), "--default-signal", "TMPDIR=" + folder / "tmp",
                 "CXX=sh slow.sh", program(), "check", "in.png", "k.cu", "--backend", "sim"});
  ASSERT_TRUE(eventually([&] { return fs::exists(folder / "started"); }));
  check.send(SIGINT);
  EXPECT_EQ(check.wait(), 128 + SIGINT);
  EXPECT_TRUE(eventually([&] { return fs::is_empty(folder / "tmp"); }));
}

TEST_F(WindowMishaps, TerminationKeepsWhatWasTyped) {
  write_text(folder / "k.cu", run({program(), "starter", "grey"}).out);
  Viewer viewer(folder, {"in.png", "k.cu", "--backend", "cpu"});
  viewer.click("editor");
  viewer.xdotool({"type", "//kept"});
  viewer.wait_for([](const Json& s) {
    return s["lab"]["text"].get<std::string>().find("//kept") != std::string::npos;
  });
  viewer.process().send(SIGTERM);
  EXPECT_EQ(viewer.process().wait(), 128 + SIGTERM);
  EXPECT_THAT(read_text(folder / "k.cu"), HasSubstr("//kept"));
}

TEST_F(WindowMishaps, ADeletedWorkingFolderEndsNothing) {
  const ScratchFolder doomed;
  fs::copy(folder / "in.png", doomed / "in.png");
  const Viewer viewer(doomed, {"in.png", "--backend", "cpu"});
  fs::remove_all(doomed.path());
  viewer.press({"ctrl+l"});
  viewer.wait_for("remark", "gridlens render");
  viewer.press({"s"});
  viewer.wait_for("error", "cannot save");
  save_image(source, folder / "other.png");
  viewer.answer_dialog("ctrl+o", folder / "other.png");
  shows(viewer, "other.png");
}

TEST_F(WindowMishaps, AVeryLongTextEndsNothing) {
  const std::string words = repeated("word{} ", 4000);
  write_text(folder / "a.toml",
             fmt::format("version = 1\ntitle = '{0}'\ncaption = '{0}'\nquestion = '{0}'", words));
  write_text(folder / "long.txt", std::string(30'000, 'x'));
  const Viewer viewer(folder, {"a.toml", "--backend", "cpu"});
  viewer.xclip({folder / "long.txt"});
  viewer.press({"ctrl+o"});
  viewer.wait_for([](const Json& s) { return s["controls"].contains("name"); });
  viewer.press({"ctrl+v"});
  viewer.wait_for("dialog_name", "xxxx");
  viewer.press({"Return"});
  EXPECT_LT(viewer.wait_for("error", "too long")["error"].get<std::string>().size(), 2000);
  viewer.press({"t"});
  viewer.wait_for_flags("--transpose");
}

TEST_F(WindowMishaps, ADialogSavesTheSweepThatItWasOpenedFor) {
  write_text(folder / "a.toml", "version = 1\ntitle = 'no sweep'");
  const Viewer viewer(folder, {"in.png", "builtin:sweep-grey", "--backend", "cpu"});
  viewer.click("Save…");
  drop_on_window(viewer.display(), "file://" + folder / "a.toml");
  viewer.wait_until("sweep", "");
  viewer.name_file("kept");
  viewer.wait_for("remark", "kept.json");
  EXPECT_EQ(std::get<Sweep>(load_recording(folder / "kept.json")).cells.size(), 66);
}

}  // namespace
}  // namespace gridlens
