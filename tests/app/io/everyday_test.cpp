// Files from other programs, each with one trait, in the folder that GRIDLENS_TEST_EVERYDAY names.
#include "tests/support/commands.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class Everyday : public Commands {
 protected:
  void SetUp() override {
    const char* const named = std::getenv("GRIDLENS_TEST_EVERYDAY");
    if (named == nullptr) GTEST_SKIP() << "GRIDLENS_TEST_EVERYDAY is not set";
    root = fs::absolute(named);
  }

  /// Of the pixels, the share that are further than so many codes from the expected picture's.
  double share_off(const std::string& name, const std::string& result, int codes) {
    const Finished finished =
        gridlens({"render", root / name, "-o", result, "--srgb", "--depth", "8"});
    EXPECT_EQ(finished.status, 0) << finished.err;
    const auto got = load_picture(folder / result).image;
    const auto expected = load_picture(root / (name + ".expected.png")).image;
    if (got->size() != expected->size()) return 1;
    double off = 0;
    for (int y = 0; y < got->height(); ++y) {
      for (int x = 0; x < got->width(); ++x) {
        off += largest_difference(flat_image({1, 1}, (*got)(x, y)),
                                  flat_image({1, 1}, (*expected)(x, y))) > codes
                   ? 1
                   : 0;
      }
    }
    return off / static_cast<double>(got->size().area());
  }

  fs::path root;
};

TEST_F(Everyday, LosslessFilesGiveTheExpectedPicture) {
  for (const char* const name :
       {"aces-ap0.exr", "blender-ao-and-combined.exr", "bottom-up.hdr", "card.jp2", "card.psd",
        "exif-after-idat.png", "float-with-srgb-curve.tif", "gamma-1.png", "glow-alpha-0.exr",
        "grey-limited-range.avif", "overscan.exr"}) {
    EXPECT_EQ(share_off(name, "out.png", 3), 0) << name;
  }
  EXPECT_EQ(share_off("black-logo.png", "out.ppm", 0), 0);
}

// The expected pictures are from before the loss.
TEST_F(Everyday, LossyFilesGiveItAwayFromEdges) {
  for (const char* const name : {"card.dds", "dcf-adobe-rgb.jpg", "fax-204x98.tif",
                                 "premultiplied.avif", "raw.dng", "short-8-bytes.jpg"}) {
    EXPECT_LT(share_off(name, "out.png", 4), 0.03) << name;
  }
}

TEST_F(Everyday, AnimationsAndRawDataAreNeverReplaced) {
  for (const char* const name : {"animated.png", "animated.avif", "animated.jxl", "raw.dng"}) {
    write_text(folder / "a.tif", read_text(root / name));
    expect_failure({"render", "a.tif", "-o", "a.tif", "--overwrite"}, 1,
                   std::string_view(name) == "raw.dng" ? "raw data" : "3 layers");
  }
}

TEST_F(Everyday, ARecentPhonesHeicOpensOrBlamesLibheif) {
  const Finished finished = gridlens({"info", root / "ios18-tmap.heic"});
  EXPECT_THAT(finished.out + finished.err,
              HasSubstr(finished.status == 0 ? ", heic, " : "too old"));
}

}  // namespace
}  // namespace gridlens
