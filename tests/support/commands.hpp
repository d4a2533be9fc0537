// What the tests of the command line share.
#pragma once

#include <gmock/gmock.h>

#include "app/io/pictures.hpp"
#include "app/io/saving/saving.hpp"
#include "gpu/core/reference.hpp"
#include "tests/support/process.hpp"

namespace gridlens {

class Commands : public testing::Test {
 protected:
  void SetUp() override { save_image(source, folder / "in.png"); }

  Finished gridlens(const Words& arguments, const Words& before = {}) {
    return run(Words{"env", "-C", folder.path(), "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY"} +
               before + Words{program()} + arguments);
  }

  void expect_failure(const Words& arguments, int status, const char* cause,
                      const Words& before = {}) {
    const Finished finished = gridlens(arguments, before);
    EXPECT_EQ(finished.status, status) << cause;
    EXPECT_THAT(finished.err, testing::HasSubstr(cause));
    EXPECT_EQ(finished.out, "");
  }

  void expect_result(const std::string& name, const std::string& words) {
    EXPECT_TRUE(
        same_pixels(*load_picture(folder / name).image, exact_result(source, settings_of(words))));
  }

  ScratchFolder folder;
  Image source = random_image({75, 41}, true, 5);
};

}  // namespace gridlens
