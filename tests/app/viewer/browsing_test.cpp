// Getting pictures into the window and out of it: folders, changing files, dialogs, the clipboard.
#include "app/viewer/opening/preloader.hpp"
#include "gpu/core/support/parse.hpp"
#include "tests/support/desktop.hpp"
#include "tests/support/viewing.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;

class Browsing : public Viewing {
 protected:
  /// In their order.
  const Words names{"IMG1.bmp",     "img02.tga", "img10.png",
                    "img10-b.webp", "no ending", "猫 %s ##[1].tif"};

  void SetUp() override {
    Viewing::SetUp();
    fs::create_directory(folder / "album");
    for (std::size_t i = 0; i < names.size(); ++i) {
      const std::string path = folder / ("album/" + names[i]);
      const std::string saved = can_save_as(path) ? path : path + ".png";
      save_image(picture(i), saved);
      fs::rename(saved, path);
    }
    for (const char* const other : {"album/notes.txt", "album/.hidden.png", "album/README"}) {
      write_text(folder / other, "words");
    }
  }

  static Image picture(std::size_t index) {
    return random_image({160, 120}, false, static_cast<u32>(index));
  }

  static Image clipboard(const Viewer& viewer) {
    Progress progress;
    return decode_picture("clipboard", viewer.xclip({"-o", "-t", "image/png"}).out, progress)
        .image->clone();
  }
};

TEST(NaturalOrder, IsByNumberAndInAnyCase) {
  const Words sorted{"9.png",   "10.png",    "a.png",
                     "a-2.png", "A1.png",    "a01b.png",
                     "a2.png",  "a0010.png", "a99999999999999999999999.png",
                     "b"};
  Words names(sorted.rbegin(), sorted.rend());
  std::ranges::sort(names, {}, natural_key);
  EXPECT_EQ(names, sorted);
}

TEST_F(Browsing, NeighboursAreLoadedAheadAndNeverStale) {
  const std::string path = folder / "in.png";
  Preloader preloader;
  preloader.want({}, {folder / "absent.png", path});
  ASSERT_TRUE(eventually([&] { return preloader.holds(path); }));
  Progress progress;
  const Picture first = preloader.load(path, progress);
  EXPECT_EQ(preloader.load(path, progress).image, first.image);
  save_image(picture(1), path);
  EXPECT_TRUE(same_pixels(*preloader.load(path, progress).image, picture(1)));
  preloader.want({}, {});
  EXPECT_FALSE(preloader.holds(path));
}

TEST_F(Browsing, KeysAndThumbnailsGoThroughAFolderWithTheFiltersOn) {
  const Viewer viewer(folder, {"album", "--blur", "2", "--overlays", "none"});
  viewer.wait_until("thumbnails", names.size());
  for (const std::string& name : names) {
    EXPECT_EQ(shows(viewer, name)["pictures"], names.size());
    viewer.press({"Right"});
  }
  EXPECT_TRUE(
      same_pixels(on_screen(viewer, {160, 120}), exact_result(picture(5), settings_of("blur=2"))));
  viewer.press({"Left"});
  shows(viewer, names[4]);
  viewer.press({"Home"});
  shows(viewer, names[0]);
  viewer.click("next thumbnail");
  shows(viewer, names[1]);
  viewer.press({"End", "BackSpace", "BackSpace", "space"});
  EXPECT_EQ(viewer.settled()["name"], names[4]);
}

TEST_F(Browsing, AThumbnailShowsItsPicture) {
  save_image(flat_image({900, 600}, {10, 200, 30, 255}), folder / "album/0.png");
  const Viewer viewer(folder, {"album"});
  viewer.wait_until("thumbnails", names.size() + 1);
  const Json cell = viewer.settled()["controls"]["open thumbnail"];
  EXPECT_EQ(part_at(viewer.screenshot(), cell, {41, 31})(40, 30), (Rgba{10, 200, 30, 255}));
}

TEST_F(Browsing, ZoomAndPanAreKeptOnlyWhenAskedFor) {
  const Viewer viewer(folder, {"album"});
  const Json fitted = viewer.settled()["picture"];
  viewer.press({"plus", "Right"});
  shows(viewer, names[1]);
  EXPECT_EQ(viewer.settled()["picture"], fitted);
  viewer.press({"k", "plus"});
  viewer.drag(600, 300, 650, 320);
  const Json moved = viewer.settled()["picture"];
  viewer.press({"Right"});
  shows(viewer, names[2]);
  EXPECT_EQ(viewer.settled()["picture"], moved);
  EXPECT_NE(moved, fitted);
}

TEST_F(Browsing, ABadFileIsPassedAndANewOneJoinsTheFolder) {
  const Viewer viewer(folder, {"album/IMG1.bmp"});
  viewer.wait_until("pictures", names.size());
  write_text(folder / "album/img1b.jpg", "no picture");
  viewer.wait_until("pictures", names.size() + 1);
  viewer.press({"Right"});
  EXPECT_EQ(viewer.wait_for("error", "img1b.jpg")["name"], names[0]);
  viewer.press({"Right"});
  EXPECT_EQ(shows(viewer, names[1])["error"], "");
}

TEST_F(Browsing, AFileThatWasHalfWrittenOpensOnceItIsWhole) {
  const std::string bytes = read_text(folder / "in.png");
  for (const char* const name : {"album/0.png", "album/00a.png"}) {
    write_text(folder / name, bytes.substr(0, 500));
  }
  const Viewer viewer(folder, {"album/0.png"});
  EXPECT_EQ(viewer.wait_for("kept_back", "0.png")["pictures"], names.size() + 2);
  write_text(folder / "album/0.png", bytes);
  EXPECT_EQ(shows(viewer, "0.png")["kept_back"], "");
  viewer.press({"Right"});
  viewer.wait_for("kept_back", "00a.png");
  write_text(folder / "album/00a.png", bytes);
  EXPECT_EQ(shows(viewer, "00a.png")["error"], "");

  fs::remove(folder / "album/00a.png");
  viewer.wait_for("kept_back", "No such file");
  viewer.press({"Left"});
  viewer.wait_until("pictures", names.size() + 1);
}

TEST_F(Browsing, ASaveIsOfThePictureThatItsDialogWasOpenedFor) {
  const Viewer viewer(folder, plain);
  viewer.click("Radius");
  viewer.point_at(1040, 100);  // A tooltip is due in the dialog's first frame.
  viewer.press({"ctrl+s"});
  drop_on_window(viewer.display(), "file://" + folder / "album/img10.png");
  shows(viewer, "img10.png");
  viewer.name_file("nowhere/a.png");
  viewer.name_file("album/img02.tga");
  viewer.wait_for([](const Json& s) {
    return s["controls"].contains("Replace") && s["controls"].contains("name");
  });
  viewer.press({"ctrl+Return"});
  viewer.wait_for("remark", "Saved");
  EXPECT_TRUE(same_pixels(*load_picture(folder / "album/img02.tga").image, source));
}

TEST_F(Browsing, FilesThatAreNamedOrDroppedTogetherAreTheList) {
  fs::copy(folder / "album/img10.png", folder / "picture.json");
  const Viewer viewer(folder, {"in.png", "picture.json"});
  viewer.press({"Right"});
  EXPECT_EQ(shows(viewer, "picture.json")["pictures"], 2);
  drop_on_window(viewer.display(),
                 "file://" + folder / "album/IMG1.bmp\r\nfile://" + folder / "in.png");
  shows(viewer, "IMG1.bmp");
  viewer.press({"End"});
  shows(viewer, "in.png");
}

TEST_F(Browsing, AChangedFileReloadsAndAHalfWrittenOneDoesNot) {
  const Viewer viewer(folder, plain);
  const Image newer = random_image(source.size(), false, 2);
  const ScratchFolder elsewhere;
  save_image(newer, elsewhere / "newer.png");
  const std::string bytes = read_text(elsewhere / "newer.png");
  write_text(folder / "in.png", bytes.substr(0, bytes.size() / 2));
  viewer.wait_for("kept_back", "cut short");
  EXPECT_TRUE(same_pixels(on_screen(viewer, source.size()), source));

  const Json before = viewer.settled();
  write_text(folder / "in.png", bytes);
  viewer.wait_for([&](const Json& s) {
    return s["revision"] > before["revision"] && s["kept_back"].get<std::string>().empty();
  });
  EXPECT_EQ(viewer.settled()["zoom"], 1);
  EXPECT_TRUE(same_pixels(on_screen(viewer, source.size()), newer));
}

TEST_F(Browsing, TheDialogSearchesAndGoesByKeysAndPlaces) {
  const Viewer viewer(folder, {"sample:chart"}, {"HOME=" + folder / "album"});
  viewer.press({"ctrl+o"});
  viewer.name_file("ALB");  // The one match is a folder, which it enters.
  viewer.name_file("%S #");
  shows(viewer, names[5]);

  viewer.press({"ctrl+o"});
  viewer.click("Started in");
  viewer.wait_for([](const Json& s) { return s["controls"].contains("name"); });
  viewer.press({"Down", "Down", "Return"});
  shows(viewer, "in.png");

  viewer.press({"ctrl+o"});
  viewer.click("Home");
  viewer.click("Open");
  shows(viewer, names[0]);
}

TEST_F(Browsing, SavesEachFormatAndSaysWhenAlphaIsLost) {
  source = random_image({40, 30}, true, 1);
  save_image(source, folder / "in.png");
  const Viewer viewer(folder, {"in.png", "--blur", "1"});
  for (const char* const ending : {".webp", ".tif", ".tga"}) {
    viewer.press({"ctrl+s"});
    std::ignore = viewer.settled();
    viewer.click(ending);
    std::ignore = viewer.settled();
    viewer.click("Save");
    viewer.wait_for("remark", ending);
    EXPECT_EQ(largest_difference(*load_picture(folder / "in-filtered" + ending).image,
                                 filtered("blur=1")),
              0)
        << ending;
  }
  viewer.answer_dialog("ctrl+s", "flat.jpg");
  viewer.wait_for("remark", "leaves out the transparency");
}

TEST_F(Browsing, AFailedSaveLosesNothing) {
  const Viewer viewer(folder, {"sample:4k", "--blur", "3"}, {"prlimit", "--fsize=20000000"});
  write_text(folder / "old.bmp", "precious");
  viewer.answer_dialog("ctrl+s", "old.bmp");
  viewer.click("Replace");
  EXPECT_EQ(viewer.wait_for("error", "File too large")["flags"], "--blur 3");
  EXPECT_EQ(read_text(folder / "old.bmp"), "precious");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 3);
  viewer.answer_dialog("ctrl+o", "in.png");
  EXPECT_THAT(shows(viewer, "in.png")["error"].get<std::string>(), testing::HasSubstr("old.bmp"));
}

TEST_F(Browsing, QuittingWaitsForASave) {
  Viewer viewer(folder, {"sample:8k"});
  viewer.answer_dialog("ctrl+s", "large.png");
  viewer.xdotool({"key", "ctrl+q"});
  EXPECT_EQ(viewer.process().wait(), 0);
  EXPECT_EQ(load_picture(folder / "large.png").image->size(), (Size{7680, 4320}));
}

TEST_F(Browsing, CopiesTheResultAndAScreenshot) {
  const Viewer viewer(folder, plain + Words{"--transpose"});
  viewer.press({"ctrl+c"});
  viewer.wait_for("remark", "Copied the filtered");
  EXPECT_TRUE(same_pixels(clipboard(viewer), filtered("transpose")));
  viewer.press({"ctrl+shift+c"});
  viewer.wait_for("remark", "Copied the screenshot");
  EXPECT_EQ(clipboard(viewer).size(), (Size{1280, 720}));
}

TEST_F(Browsing, TheCopiedCommandGivesTheResult) {
  const std::string name = "-it's $HOME `a` \"b\".png";
  fs::rename(folder / "in.png", folder / name);
  const Viewer viewer(folder, {"./" + name, "--grey", "-0.5,1,0.3", "--blur", "3", "--border",
                               "zero", "--block", "8x4"});
  viewer.press({"ctrl+l"});
  viewer.wait_for("remark", "Copied: gridlens render");
  const ScratchFolder elsewhere;
  const Finished finished =
      run({"env", "-C", elsewhere.path(), "PATH=" + fs::path(program()).parent_path().string(),
           "/bin/sh", "-c", viewer.xclip({"-o"}).out});
  ASSERT_EQ(finished.status, 0) << finished.err;
  EXPECT_TRUE(same_pixels(*load_picture(fs::directory_iterator(elsewhere.path())->path()).image,
                          filtered("grey=-0.5,1,0.3 blur=3 border=zero")));
}

TEST_F(Browsing, PastesAPictureOrACopiedFile) {
  const Viewer viewer(folder, {"sample:chart", "--overlays", "none"});
  write_text(folder / "words", "Dear diary");
  viewer.xclip({folder / "words"});
  viewer.press({"ctrl+v"});
  viewer.wait_for("error", "holds no picture");

  viewer.xclip({"-t", "image/png", folder / "in.png"});
  viewer.press({"ctrl+v"});
  shows(viewer, "pasted picture");
  EXPECT_TRUE(same_pixels(on_screen(viewer, source.size()), source));
  viewer.press({"ctrl+l"});
  viewer.wait_for("error", "save it first");

  write_text(folder / "list", "file://" + folder / "album/no%20ending\r\n");
  viewer.xclip({"-t", "text/uri-list", folder / "list"});
  viewer.press({"ctrl+v"});
  shows(viewer, "no ending");
  viewer.xclip({"-t", "image/png", folder / "in.png"});
  viewer.press({"ctrl+v"});
  shows(viewer, "pasted picture");
  viewer.press({"Right"});
  shows(viewer, names[5]);
}

TEST_F(Browsing, LettersOfOtherScriptsAreDrawn) {
  if (!fs::exists("/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf")) {
    GTEST_SKIP() << "DejaVu Sans is not installed";
  }
  // A letter that no font gave would be drawn as the same sign in both names.
  const auto status_line = [&](const std::string& name) {
    const ScratchFolder own;
    fs::copy(folder / "in.png", own / name);
    const Viewer viewer(own, {name});
    std::ignore = viewer.settled();
    return part_at(viewer.screenshot(), {0, 696}, {30, 22});
  };
  EXPECT_FALSE(status_line("שש.png") == status_line("אא.png"));
  EXPECT_TRUE(same_pixels(status_line("e\u0301.png"), status_line("é.png")));
}

}  // namespace
}  // namespace gridlens
