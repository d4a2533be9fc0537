// Which files a command may replace, and what stays of one that it does.
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "tests/support/animations.hpp"
#include "tests/support/commands.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;
using Replacing = Commands;

TEST_F(Replacing, ANamedFileIsReplacedUnlessItIsTheInput) {
  write_text(folder / "out.png", "old");
  EXPECT_EQ(gridlens({"render", "in.png", "-o", "out.png", "--transpose"}).status, 0);
  expect_result("out.png", "transpose");

  fs::create_symlink("in.png", folder / "soft.png");
  fs::create_hard_link(folder / "in.png", folder / "hard.png");
  for (const char* const name : {"in.png", "./in.png", "soft.png", "hard.png"}) {
    expect_failure({"render", "in.png", "-o", name, "--transpose"}, 1, "--overwrite");
  }
  expect_failure({"render", "-", "-o", "in.png", "--transpose"}, 1, "--overwrite",
                 {"sh", "-c", R"("$0" "$@" <in.png)"});
  expect_result("in.png", "");
  EXPECT_EQ(gridlens({"render", "in.png", "-o", "in.png", "--transpose", "--overwrite"}).status, 0);
  expect_result("in.png", "transpose");
}

TEST_F(Replacing, ABatchStopsBeforeAnyWorkIfItsFolderHasOneOfItsNames) {
  fs::create_directory(folder / "out");
  write_text(folder / "out/in.png", "another photograph");
  const Words batch{"render", "sample:checks", "in.png", "-o", "out"};
  expect_failure(batch, 1, "out/in.png");
  EXPECT_EQ(read_text(folder / "out/in.png"), "another photograph");
  EXPECT_FALSE(fs::exists(folder / "out/checks.png"));
  EXPECT_EQ(gridlens(batch + Words{"--overwrite"}).status, 0);
  expect_result("out/in.png", "");
  EXPECT_EQ(gridlens({"render", "out", "-o", "out", "--overwrite", "--transpose"}).status, 0);
  expect_result("out/in.png", "transpose");
  expect_failure({"render", "in.png", "out/in.png", "-o", "out", "--overwrite"}, 2,
                 "another input");
}

TEST_F(Replacing, ASourceWithMorePicturesIsNeverReplaced) {
  for (const std::string name : {"pages.tif", "frames.webp"}) {
    save_animation(folder / name, {8, 8}, {40, 40, 40, 40});
    const std::string before = read_text(folder / name);
    expect_failure({"render", name, "-o", name, "--overwrite"}, 1, "4 layers");
    expect_failure({name, "--screenshot", name, "--overwrite"}, 1, "4 layers");
    EXPECT_EQ(read_text(folder / name), before);
  }
}

TEST_F(Replacing, AMapOrAScreenshotReplacesOnlyItsOwnKind) {
  fs::copy(folder / "in.png", folder / "result.png");
  fs::copy(folder / "in.png", folder / "photo.png");
  const Words check{"check", "in.png", "result.png", "--blur", "1", "--map"};
  for (const char* const name : {"in.png", "result.png", "photo.png"}) {
    expect_failure(check + Words{name}, 1, "--overwrite");
    expect_failure({"in.png", "--screenshot", name}, 1, "--overwrite");
    expect_result(name, "");
  }
  for (const char* const name :
       {"map.png", "map.png", "map.jpg", "map.jpg", "map.avif", "map.avif"}) {
    EXPECT_EQ(gridlens(check + Words{name}).status, 3) << name;
  }
  EXPECT_EQ(gridlens(check + Words{"photo.png", "--overwrite"}).status, 3);

  ASSERT_EQ(gridlens({"render", "map.png", "-o", "edited.png", "--blur", "1"}).status, 0);
  expect_failure(check + Words{"edited.png"}, 1, "--overwrite");
}

TEST_F(Replacing, AFileKeepsItsOwner) {
  if (chown((folder / "in.png").c_str(), 1234, 5678) != 0) {
    GTEST_SKIP() << "only root can give a file away";
  }
  const auto expect_owner = [&] {
    struct stat status{};
    stat((folder / "in.png").c_str(), &status);
    EXPECT_EQ(std::pair(status.st_uid, status.st_gid), std::pair(1234U, 5678U));
  };
  const Words turn{"render", "in.png", "-o", "in.png", "--overwrite", "--transpose"};
  EXPECT_EQ(gridlens(turn).status, 0);
  expect_owner();
  // As a colleague who may write it, but may not give files away.
  EXPECT_EQ(gridlens(turn, {"setpriv", "--bounding-set=-chown"}).status, 0);
  expect_owner();
  expect_result("in.png", "");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST_F(Replacing, AFileKeepsItsExtendedAttributes) {
  const std::string path = folder / "in.png";
  if (setxattr(path.c_str(), "user.xdg.tags", "owl", 3, 0) != 0) {
    GTEST_SKIP() << "this file system has none";
  }
  save_image(source, path);
  std::string tags(3, ' ');
  getxattr(path.c_str(), "user.xdg.tags", tags.data(), tags.size());
  EXPECT_EQ(tags, "owl");
}

TEST_F(Replacing, ADanglingLinkIsWrittenThrough) {
  fs::create_symlink("later.png", folder / "link.png");
  save_image(source, folder / "link.png");
  EXPECT_TRUE(fs::is_symlink(folder / "link.png"));
  expect_result("later.png", "");
}

}  // namespace
}  // namespace gridlens
