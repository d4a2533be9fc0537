// What the tests of everyday viewing share.
#pragma once

#include <gmock/gmock.h>

#include "app/io/pictures.hpp"
#include "app/io/saving/saving.hpp"
#include "gpu/core/reference.hpp"
#include "tests/support/viewer.hpp"

namespace gridlens {

class Viewing : public testing::Test {
 protected:
  void SetUp() override { save_image(source, folder / "in.png"); }

  [[nodiscard]] Image filtered(const std::string& words) const {
    return exact_result(source, settings_of(words));
  }

  /// The result at 100%.
  static Image on_screen(const Viewer& viewer, Size size) {
    viewer.point_at(400, 8);
    viewer.press({"f", "1"});
    viewer.wait_for([](const Json& s) { return s["zoom"] == 1 && s["up_to_date"] == true; });
    return viewer.picture_on_screen(size);
  }

  static Json shows(const Viewer& viewer, const std::string& name) {
    return viewer.wait_for(
        [&](const Json& s) { return s["name"] == name && s["up_to_date"] == true; });
  }

  ScratchFolder folder;
  Image source = random_image({203, 131}, false, 9);
  Words plain{"in.png", "--overlays", "none"};
};

/// On "cpu" and on "cuda".
class ViewingOn : public Viewing, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    Viewing::SetUp();
    if (const std::string why = GetParam() == "cuda" ? why_no_cuda() : ""; !why.empty()) {
      GTEST_SKIP() << why;
    }
    plain = plain + Words{"--backend", GetParam()};
  }
};

}  // namespace gridlens
