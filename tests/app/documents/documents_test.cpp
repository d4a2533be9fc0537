// Scenes, lessons and recordings as files.
#include <gmock/gmock.h>

#include <regex>

#include "app/documents/fields.hpp"
#include "app/documents/recordings.hpp"
#include "app/documents/scene_file.hpp"
#include "tests/support/support.hpp"

namespace gridlens {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// Every key of format version 1. Users have such files, so it must always open as it does now.
constexpr const char* kScene = R"(version = 1
title = "Größe × 2 — Ядро"
caption = """
One line.
Another."""
question = 'Why 100%s?'
answer = "Because."
picture = "photos/été.png"
size = "76x62"
recordings = ["builtin:sweep-grey", "mine.json"]
source = "kernels/mine.cu"

[settings]
grey = [0.25, 0.5, 0.25]
blur = 3
transpose = true
block = "32x8"
kernel = "blur=tiled"
mapping = "column"
resident = 2

[pinned]
pool = 4

[view]
zoom = 12.5
centre = [70, 58.5]
overlays = ["grid"]
inspector = false
tab = "memory"
pass = "blur"
block_index = [2, 1]
warp = 3
gpu = "RTX 4090"
registers = 34
model_sms = 40
)";

class Scenes : public testing::Test {
 protected:
  [[nodiscard]] Scene read(const std::string& text) const {
    write_text(folder / "scene.toml", text);
    return load_scenes(folder / "scene.toml").at(0);
  }
  ScratchFolder folder;
};

TEST_F(Scenes, Version1OpensWhole) {
  const Look look{{false, true}, false, Tab::kMemory, "blur", {{2, 1}, 3}, 0, 0, 3, 34, 40, {}, {}};
  const Scene expected{{"Größe × 2 — Ядро", "One line.\nAnother.", "Why 100%s?", "Because."},
                       folder / "photos/été.png",
                       Size{76, 62},
                       {"builtin:sweep-grey", folder / "mine.json"},
                       settings_of("grey=0.25,0.5,0.25 blur=3 transpose block=32x8 "
                                   "mapping=column resident=2 kernel=blur=tiled"),
                       settings_of("pool=4"),
                       look,
                       12.5,
                       Point{70, 58.5},
                       folder / "scene.toml",
                       {},
                       folder / "kernels/mine.cu"};
  EXPECT_TRUE(read(kScene) == expected);
}

TEST_F(Scenes, AnEditorsHabitsMakeNoDifference) {
  const Scene clean = read(kScene);
  const std::string crlf = std::regex_replace(kScene, std::regex("\n"), "\r\n");
  EXPECT_TRUE(read(crlf) == clean);
  EXPECT_TRUE(read("\xEF\xBB\xBF" + crlf) == clean);
  EXPECT_TRUE(read(crlf.substr(0, crlf.size() - 2)) == clean);
}

TEST_F(Scenes, ASavedOneIsReadBackAndMovesWithItsFolder) {
  const Scene scene = read(kScene);
  save_scene(scene, folder / "saved.toml");
  EXPECT_TRUE(read(read_text(folder / "saved.toml")) == scene);
  EXPECT_THAT(read_text(folder / "saved.toml"), HasSubstr("picture = \"photos/été.png\""));
}

TEST_F(Scenes, AViewsExposureBecomesTheLastStep) {
  const Scene scene = read("version = 1\n[settings]\nblur = 3\n[view]\nexposure = -1.5");
  EXPECT_EQ(scene.settings, settings_of("blur=3 then exposure=-1.5"));
  save_scene(scene, folder / "saved.toml");
  EXPECT_EQ(read(read_text(folder / "saved.toml")).settings, scene.settings);
}

TEST_F(Scenes, AMatrixMayBeAListOfRows) {
  EXPECT_EQ(read("version = 1\n[settings]\nconvolve = ['0 1 0', '1 -4 1', '0 1 0']").settings,
            settings_of("convolve=laplace"));
}

TEST_F(Scenes, FurtherGroupsAreThenTables) {
  EXPECT_EQ(read("version = 1\n[settings]\nblur = 3\n[[then]]\nblur = 3\nregion = "
                 "'9x8+7+6'\n[[then]]\ngrey = 'mean'")
                .settings,
            settings_of("blur=3 then blur=3 region=9x8+7+6 then grey=mean"));
}

TEST_F(Scenes, AFaultIsNamedByLineAndKey) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"version = 1\n[[then]]\nblur = 1\n[[then]]\nblur = 300", "line 5: then[1].blur"},
      {"version = 1\n[[then]]\npool = 2\nregion = '9x9'", "line 4: then[0].region"},
      {"version = 1\n[then]\nblur = 1", "two brackets"},
      {"title = 'x'", "version"},
      {"version = 2", "newer"},
      {"version = 1\ntitle = 'open", "line 2"},
      {"version = 1\n\ntitel = 'x'", "line 3: titel"},
      {"version = 1\n[settings]\nblur = 300", "line 3: settings.blur"},
      {"version = 1\n[settings]\nblock = '64x32'", "line 3: settings.block"},
      {"version = 1\nsize = '0x4'", "line 2: size"},
      {"version = 1\n[view]\ntab = 'warp speed'", "line 3: view.tab"},
      {"version = 1\n[view]\nzoom = nan", "line 3: view.zoom"},
      {"version = 1\n[view]\ncentre = [1]", "line 3: view.centre"},
      {"version = 1\n[view]\ncentre = [1, 1]", "needs a zoom"},
      {"version = 1\n[view]\npass = 'blurr'", "line 3: view.pass"},
      {"version = 1\n[settings]\nblock = 8x8", "in quotes"},
      {std::string("\xFF\xFEv\0e\0", 6), "UTF-16"}};
  for (const auto& fault : faults) {
    EXPECT_THAT(
        [&] { return read(fault.first); },
        ThrowsMessage<Error>(testing::AllOf(HasSubstr("scene.toml"), HasSubstr(fault.second))));
  }
}

TEST_F(Scenes, AFolderIsADeckInTheOrderOfItsNames) {
  for (const std::string name : {"10", "2", "1"}) {
    write_text(folder / (name + ".toml"), "version = 1\ntitle = '" + name + "'");
  }
  std::vector<std::string> titles;
  for (const Scene& scene : load_scenes(folder.path())) titles.push_back(scene.words.title);
  EXPECT_THAT(titles, testing::ElementsAre("1", "2", "10"));
}

TEST(Lessons, EachHasItsWordsAndThoseOnLaunchesATeachingKernel) {
  const std::vector<Scene> lessons = builtin_lessons();
  EXPECT_EQ(lessons.size(), 29);
  for (const Scene& lesson : lessons) {
    const auto& [title, caption, question, answer, topic, reading] = lesson.words;
    EXPECT_NE(topic, "") << title;
    EXPECT_FALSE(title.empty() || caption.empty() || question.empty() || answer.empty()) << title;
    if (topic == "Floating point" || topic == "Textures and colour") continue;
    EXPECT_TRUE(lesson.settings.teaches()) << title;
    EXPECT_TRUE(lesson.picture.empty() || topic == "Histogram" || topic == "Scan")
        << "it is given on the instructor's own";
    for (const std::string& name : lesson.recordings) EXPECT_NO_THROW(load_recording(name));
  }
}

std::string text_of(const Recording& recording) {
  return std::visit([](const auto& data) { return to_recording(data); }, recording);
}

// The built-in ones are files of format version 1.
TEST(Recordings, EachBuiltInOneIsFromAGpuAndSurvivesSavingAndAnEditor) {
  const ScratchFolder folder;
  const std::vector<std::string> names = builtin_names(kRecordingsFolder);
  ASSERT_GE(names.size(), 14);
  for (const std::string& name : names) {
    const std::string text = text_of(load_recording(name));
    EXPECT_EQ(text, read_document(name, kRecordingsFolder, ".json", 1 << 20)) << name;
    EXPECT_EQ(Json::parse(text)["backend"], "cuda");
    write_text(folder / "r.json",
               "\xEF\xBB\xBF" + std::regex_replace(text, std::regex("\n"), "\r\n"));
    EXPECT_EQ(text_of(load_recording(folder / "r.json")), text) << name;
  }
}

TEST(Recordings, AFaultIsNamedByKeyOrLine) {
  const ScratchFolder folder;
  const auto expect_refused = [&](const std::string& text, const char* words) {
    write_text(folder / "r.json", text);
    EXPECT_THAT([&] { return load_recording(folder / "r.json"); },
                ThrowsMessage<Error>(testing::AllOf(HasSubstr("r.json"), HasSubstr(words))));
  };
  const auto with = [](const char* name, const char* place, const Json& value) {
    Json json = Json::parse(text_of(load_recording(name)));
    json[Json::json_pointer(place)] = value;
    return json.dump();
  };
  const char* const sweep = "builtin:sweep-grey";
  const char* const replay = "builtin:replay-grey";
  expect_refused(with(sweep, "/version", 2), "newer");
  expect_refused(with(sweep, "/cells/3/median_ms", -1), "cells[3].median_ms");
  expect_refused(with(sweep, "/cells/3/block", {3, 3}), "cells[3].block");
  expect_refused(with(sweep, "/pass", "blur"), "pass");
  expect_refused(with(replay, "/sm/7", 5000), "sm[7]");
  expect_refused(with(replay, "/end_ns", {1, 2}), "end_ns");
  expect_refused(with(replay, "/size", {640, 480}), "grid");
  expect_refused(text_of(load_recording(sweep)).substr(0, 100), "line");
}

}  // namespace
}  // namespace gridlens
