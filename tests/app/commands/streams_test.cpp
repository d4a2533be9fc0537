// Standard input and output, pipes, URIs, and standard streams that fail.
#include <sys/stat.h>

#include "tests/support/commands.hpp"

namespace gridlens {
namespace {

using testing::HasSubstr;

class Streams : public Commands {
 protected:
  /// In the script, $0 is the program.
  Finished shell(const std::string& script) {
    return gridlens({}, {"bash", "-o", "pipefail", "-c", script});
  }
};

TEST_F(Streams, PicturesGoThroughPipes) {
  mkfifo((folder / "queue").c_str(), 0600);
  for (const char* const script :
       {R"(cat in.png | "$0" render - -o - --format tif | "$0" render - -o out.png --transpose)",
        R"("$0" render - -o - --transpose <in.png >out.png)",
        R"("$0" render <(cat in.png) -o out.png --transpose)",
        R"(cat in.png | "$0" render /dev/stdin -o out.png --transpose)",
        R"(cat in.png >queue & "$0" render queue -o out.png --transpose)"}) {
    std::filesystem::remove(folder / "out.png");
    const Finished finished = shell(script);
    ASSERT_EQ(finished.status, 0) << script << finished.err;
    expect_result("out.png", "transpose");
  }
}

TEST_F(Streams, AnEndlessOrEmptyStreamIsRefused) {
  EXPECT_THAT(shell(R"(yes | "$0" info -)").err, HasSubstr("text/plain"));
  EXPECT_THAT(shell(R"(true | "$0" info -)").err, HasSubstr("empty"));
  expect_failure({"info", "/dev/zero"}, 1, "not a regular file");
}

TEST_F(Streams, AUriNamesAFile) {
  std::filesystem::copy(folder / "in.png", folder / "a b.png");
  EXPECT_EQ(gridlens({"render", "file://" + folder / "a%20b.png", "-o",
                      "file://" + folder / "%C3%A9.png"})
                .status,
            0);
  expect_result("é.png", "");
}

TEST_F(Streams, AMessageThatCannotBeWrittenChangesNoOutcome) {
  // Nobody reads the pipe at 3.
  const std::string start = R"(exec 3> >(true); wait $!; "$0" render )";
  for (const char* const sink : {"2>&-", "2>/dev/full", "2>&3"}) {
    EXPECT_EQ(shell(start + "absent.png -o out.png " + sink).status, 1) << sink;
    EXPECT_EQ(shell(start + "in.png -o out.ppm " + sink).status, 0) << sink;
    EXPECT_EQ(load_picture(folder / "out.ppm").image->size(), source.size());
  }
  EXPECT_EQ(shell(R"("$0" render in.png -o - >/dev/full)").status, 1);
}

}  // namespace
}  // namespace gridlens
