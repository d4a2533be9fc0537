// What the tests of users' kernels on the command line share.
#pragma once

#include "app/documents/json.hpp"
#include "tests/support/commands.hpp"
#include "tests/support/student_kernels.hpp"

namespace gridlens {

class Lab : public Commands {
 protected:
  void SetUp() override {
    source = random_image({106, 74}, false, 5);
    Commands::SetUp();
  }

  Finished render(const std::string& kernel, const Words& flags = {}) {
    write_text(folder / "k.cu", kernel);
    return gridlens(
        Words{"render", "in.png", "-o", "out.png", "--source", "k.cu", "--backend", backend} +
        flags);
  }

  /// With its exit status as "status".
  Json check(const std::string& kernel, const Words& flags = {}) {
    write_text(folder / "k.cu", kernel);
    const Finished finished =
        gridlens(Words{"check", "in.png", "k.cu", "--json", "--backend", backend} + flags);
    Json report = Json::parse(finished.out, nullptr, false);
    if (report.is_discarded()) throw Error(finished.err);
    report["status"] = finished.status;
    return report;
  }

  void expect_fault(const std::string& kernel, const Words& flags, const char* kind,
                    const char* words, const Json& line = nullptr) {
    const Json report = check(kernel, flags);
    EXPECT_EQ(report["status"], 1) << report;
    EXPECT_EQ(report["match"], false);
    EXPECT_EQ(report["fault"], kind) << report;
    EXPECT_THAT(report["message"].get<std::string>(), testing::HasSubstr(words));
    if (!line.is_null()) {
      EXPECT_EQ(report["line"], line) << report;
    }
  }

  std::string backend = "sim";
};

/// On "sim" and on "cuda".
class LabOn : public Lab, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    Lab::SetUp();
    backend = GetParam();
    if (const std::string why = on_gpu() ? why_no_cuda() : ""; !why.empty()) GTEST_SKIP() << why;
  }
  [[nodiscard]] bool on_gpu() const { return backend == "cuda"; }
};

}  // namespace gridlens
