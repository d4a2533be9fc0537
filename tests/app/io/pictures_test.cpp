#include "app/io/pictures.hpp"
#include "app/io/saving/saving.hpp"

#include <gmock/gmock.h>

#include <cstdlib>
#include <random>

#include "app/io/files.hpp"
#include "gpu/core/support/parse.hpp"
#include "tests/support/formats.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Pictures : public testing::Test {
 protected:
  Image from_bytes(const std::string& bytes) {
    write_text(folder / "picture", bytes);
    return load_picture(folder / "picture").image->clone();
  }

  std::string bytes_of(const Image& image, const std::string& extension) {
    save_image(image, folder / ("saved" + extension));
    return read_text(folder / ("saved" + extension));
  }

  ScratchFolder folder;
};

TEST_F(Pictures, LosslessFormatsRoundTripAtAnyWidth) {
  for (const int width : {1, 2, 3, 67}) {
    const Image opaque = random_image({width, 5}, false, 1);
    const Image clear = random_image({width, 5}, true, 2);
    for (const char* const extension : {".png", ".BMP", ".ppm", ".webp", ".tiff", ".tga"}) {
      EXPECT_TRUE(same_pixels(from_bytes(bytes_of(opaque, extension)), opaque)) << extension;
    }
    for (const char* const extension : {".png", ".bmp", ".tif", ".tga"}) {
      EXPECT_TRUE(same_pixels(from_bytes(bytes_of(clear, extension)), clear)) << extension;
    }
  }
}

TEST_F(Pictures, AWhollyClearPictureStaysClear) {
  const Image clear = flat_image({3, 2}, {1, 2, 3, 0});
  for (const char* const extension : {".bmp", ".tga"}) {
    EXPECT_TRUE(same_pixels(from_bytes(bytes_of(clear, extension)), clear));
  }
}

TEST_F(Pictures, JpegIsCloseAndSaysThatAlphaIsLost) {
  EXPECT_THAT(save_image(flat_image({33, 9}, {200, 100, 50, 128}), folder / "a.jpg"),
              testing::ElementsAre("the transparency"));
  EXPECT_LE(largest_difference(*load_picture(folder / "a.jpg").image,
                               flat_image({33, 9}, {227, 177, 152, 255})),
            2);
}

TEST_F(Pictures, AFormatThatIsTooSmallSaysSo) {
  EXPECT_THAT([&] { save_image(flat_image({16384, 1}, {}), folder / "wide.webp"); },
              ThrowsMessage<Error>(HasSubstr("WebP holds at most 16,383")));
}

TEST_F(Pictures, PpmAsPeopleSaveIt) {
  const Image expected = image_of({2, 1}, {{10, 0, 255, 255}, {51, 102, 13, 255}});
  for (const std::string& bytes :
       {"P3 2 1 255 10 0 255 51 102 13"s,
        "\xEF\xBB\xBFP3\r\n# mine\r\n2 1\r\n255\r\n10 0 255\r\n\r\n 51\t102 13\r\n"s,
        "P3\r#old Mac\r2 1\r1020\r40 0 1020 204 408 52\r"s, "P6\n2 1\n255\n\n\0\xFF\x33\x66\r"s,
        "P6\r\n2 1\r\n255\r\n\n\0\xFF\x33\x66\r"s}) {
    EXPECT_TRUE(same_pixels(from_bytes(bytes), expected)) << bytes;
  }
}

TEST_F(Pictures, NamesAreOnlyNames) {
  const Image image = random_image({4, 4}, false, 1);
  for (const char* const name : {"a b é 猫.png", "%s%n{}.png", "x[1].png", "##.png", "-.png"}) {
    save_image(image, folder / name);
    EXPECT_TRUE(same_pixels(*load_picture(folder / name).image, image)) << name;
  }
}

TEST_F(Pictures, TheContentsDecideWhereANameHasNoUsualEnding) {
  save_image(random_image({4, 4}, false, 1), folder / "a.png");
  for (const char* const name : {"photo", "photo.2024", "photo.final"}) {
    write_text(folder / name, read_text(folder / "a.png"));
    EXPECT_TRUE(looks_like_picture(folder / name)) << name;
    write_text(folder / name, "Dear diary");
    EXPECT_FALSE(looks_like_picture(folder / name)) << name;
  }
  EXPECT_TRUE(looks_like_picture(folder / "absent.avifs"));
}

TEST_F(Pictures, BadFilesGiveTheirNameAndTheCause) {
  const auto refuses = [&](const std::string& bytes, const char* cause) {
    EXPECT_THAT([&] { from_bytes(bytes); },
                ThrowsMessage<Error>(AllOf(HasSubstr(folder / "picture"), HasSubstr(cause))));
  };
  refuses("", "empty");
  refuses("Dear diary", "text/plain");
  refuses("P6 65536 1 255\n", "65,535");
  refuses("P6 30000 30000 255\n", "500 megapixels");
  refuses("P6 20000 20000 255\nabc", "cut short");
  refuses("P3 0 4 255\n", "no pixels");
  refuses("P3 1 1 255 1 2 300", "maxval");
  for (const char* const extension : {".png", ".jpg", ".bmp", ".ppm", ".tga", ".tif", ".webp"}) {
    const std::string whole = bytes_of(random_image({64, 64}, false, 1), extension);
    refuses(whole.substr(0, whole.size() * 6 / 10), "cut short");
  }
  EXPECT_THAT([&] { load_picture(folder / "absent"); },
              ThrowsMessage<Error>(HasSubstr("No such file")));
  EXPECT_THAT([&] { load_picture("sample:cat"); }, ThrowsMessage<Error>(HasSubstr("sample:chart")));
}

TEST_F(Pictures, DamageToOurOwnFormatsGivesAnErrorOrAPicture) {
  std::mt19937 random(3);
  int refused = 0;
  for (const char* const extension : {".bmp", ".ppm", ".tga"}) {
    const std::string whole = bytes_of(random_image({7, 5}, false, 1), extension);
    for (int trial = 0; trial < 500; ++trial) {
      std::string damaged = whole;
      for (int i = 0; i < 2; ++i) {
        damaged[random() % 54] = static_cast<char>(random() % (trial % 2 == 0 ? 9 : 256));
      }
      try {
        EXPECT_GT(from_bytes(damaged).size().area(), 0);
      } catch (const Error&) {
        ++refused;
      }
    }
  }
  EXPECT_GT(refused, 100);
}

TEST_F(Pictures, SavingGoesThroughALinkAndKeepsPermissions) {
  write_text(folder / "real.ppm", "old");
  fs::permissions(folder / "real.ppm", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("real.ppm", folder / "link.ppm");
  save_image(flat_image({1, 1}, {65, 66, 67, 255}), folder / "link.ppm");
  EXPECT_TRUE(fs::is_symlink(folder / "link.ppm"));
  EXPECT_EQ(read_text(folder / "real.ppm"), "P6\n1 1\n255\nABC");
  EXPECT_EQ(fs::status(folder / "real.ppm").permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Pictures, ClaimedNamesAreNew) {
  EXPECT_EQ(claim_new_file(folder / "shot.png"), folder / "shot.png");
  EXPECT_EQ(claim_new_file(folder / "shot.png"), folder / "shot-2.png");
  EXPECT_EQ(claim_new_file(folder / "shot.png"), folder / "shot-3.png");
}

/// Columns: file, expect, width, height, layers, reference, tolerance.
void check_manifest_row(const fs::path& root, const std::vector<std::string>& row) {
  try {
    const Picture picture = load_picture(root / row[0]);
    ASSERT_EQ(row[1], "open");
    EXPECT_EQ(picture.image->size(), (Size{std::stoi(row[2]), std::stoi(row[3])}));
    EXPECT_EQ(picture.layers, std::stoi(row[4]));
    if (row[5] == "-") return;
    // The references heed ICC profiles, but not PNG's gamma.
    const bool heeded =
        picture.format != "png" || read_text(root / row[0]).find("iCCP") != std::string::npos;
    EXPECT_LE(largest_difference(heeded ? *in_srgb(picture) : *picture.image,
                                 *load_picture(root / row[5]).image),
              std::stoi(row[6]));
  } catch (const Error& error) {
    EXPECT_EQ(row[1], "refuse") << error.what();
  }
}

TEST(RealPictures, OpenOrAreRefusedAsTheirManifestSays) {
  const char* const root = std::getenv("GRIDLENS_TEST_IMAGES");
  if (root == nullptr) GTEST_SKIP() << "GRIDLENS_TEST_IMAGES is not set";
  int checked = 0;
  for (const std::string& line : split(read_text(fs::path(root) / "manifest.tsv"), "\n")) {
    const std::vector<std::string> row = split(line, "\t");
    if (row.size() < 7 || row[0] == "file") continue;
    SCOPED_TRACE(row[0]);
    check_manifest_row(root, row);
    ++checked;
  }
  EXPECT_GT(checked, 100);
}

}  // namespace
}  // namespace gridlens
