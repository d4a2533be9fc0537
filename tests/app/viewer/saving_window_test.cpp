// The window's side of colour, pixel shape, cut files and the dialog for saving.
#include "tests/support/animations.hpp"
#include "tests/support/formats.hpp"
#include "tests/support/viewing.hpp"
#include "tests/support/wide_gamut.hpp"

namespace gridlens {
namespace {

class SavingWindow : public ViewingOn {
 protected:
  [[nodiscard]] Words opening(const std::string& name) const {
    Words words = plain;
    words.front() = name;
    return words;
  }
};
INSTANTIATE_TEST_SUITE_P(, SavingWindow, testing::Values("cpu", "cuda"),
                         [](const auto& named) { return named.param; });

TEST_P(SavingWindow, TheScreenGetsSrgbAndTheFileItsOwnCodes) {
  save_as_p3(source, folder / "wide.png");
  const Viewer viewer(folder, opening("wide.png") + Words{"--transpose"});
  viewer.answer_dialog("ctrl+s", "out");
  viewer.wait_for("remark", "Saved");
  const Picture saved = load_picture(folder / "out.png");
  EXPECT_TRUE(same_pixels(*saved.image, filtered("transpose")));
  ASSERT_NE(saved.traits->own_colours(), nullptr);
  std::ignore = viewer.settled();
  EXPECT_LE(largest_difference(on_screen(viewer, saved.image->size()), *in_srgb(saved)), 2);
}

TEST_P(SavingWindow, TheDialogStartsOnTheSourcesFormatAndSaysWhatItWillLeaveOut) {
  save_image(source, folder / "a.jpg", {.quality = 60});
  ASSERT_EQ(
      run({"exiftool", "-overwrite_original", "-GPSLatitude=51.5", "-Make=Acme", folder / "a.jpg"})
          .status,
      0);
  const Viewer viewer(folder, opening("a.jpg"));
  viewer.press({"ctrl+s"});
  EXPECT_EQ(viewer.wait_for("dialog_left_out", "the location")["dialog_name"], "a-filtered.jpg");
  viewer.click(".bmp");
  viewer.wait_for("dialog_left_out", "the metadata");
  viewer.name_file("same");
  viewer.wait_for("remark", "Saved");
  EXPECT_EQ(load_picture(folder / "same.jpg").traits->jpeg_quality, 60);

  viewer.press({"ctrl+s"});
  viewer.drag("quality", 0.2);
  viewer.click("keep location");
  viewer.name_file("small");
  ASSERT_TRUE(eventually([&] { return std::filesystem::exists(folder / "small.jpg"); }));
  EXPECT_NEAR(load_picture(folder / "small.jpg").traits->jpeg_quality, 20, 3);
  EXPECT_TRUE(load_picture(folder / "small.jpg").traits->has_location());
  EXPECT_FALSE(load_picture(folder / "same.jpg").traits->has_location());
}

TEST_P(SavingWindow, AFileOfSeveralPagesIsNotReplaced) {
  save_animation(folder / "pages.tif", {8, 8}, {1, 1, 1, 1});
  const std::string before = read_text(folder / "pages.tif");
  const Viewer viewer(folder, opening("pages.tif"));
  viewer.answer_dialog("ctrl+s", "pages.tif");
  viewer.wait_for("dialog_problem", "4 layers");
  viewer.press({"ctrl+Return"});
  std::ignore = viewer.settled();
  EXPECT_EQ(read_text(folder / "pages.tif"), before);
}

TEST_P(SavingWindow, TallPixelsAreShownTall) {
  SaveOptions fax;
  fax.traits.resolution = {200, 100};
  save_image(flat_image({100, 50}, {0, 0, 0, 255}), folder / "fax.tif", fax);
  const Viewer viewer(folder, opening("fax.tif"));
  for (const char* const flags : {"--transpose", ""}) {
    viewer.press({"t"});
    viewer.wait_for_flags(flags);
    const auto edges = viewer.settled()["picture"].get<std::vector<double>>();
    EXPECT_NEAR(edges[2] - edges[0], edges[3] - edges[1], 1);
  }
}

TEST_P(SavingWindow, ACutJpegShowsWhatItHas) {
  save_image(source, folder / "cut.jpg");
  const auto whole = load_picture(folder / "cut.jpg").image;
  std::filesystem::resize_file(folder / "cut.jpg",
                               std::filesystem::file_size(folder / "cut.jpg") / 2);
  const Viewer viewer(folder, opening("cut.jpg"));
  viewer.wait_for("kept_back", "cut short");
  EXPECT_EQ(on_screen(viewer, {4, 4})(2, 2), (*whole)(2, 2));
}

}  // namespace
}  // namespace gridlens
