// gridlens check on a class's submissions, and against an instructor's kernel or scene.
#include "app/documents/scene_file.hpp"
#include "gpu/analysis/exercises.hpp"
#include "tests/support/lab.hpp"

namespace gridlens {
namespace {

using namespace student;
using testing::HasSubstr;
using testing::StartsWith;

/// No filter gives this.
std::string swap_red_and_blue() {
  return changed(remove_red(), "p.x = 0;", "p = make_uchar4(p.z, p.y, p.x, p.w);");
}

class ClassMarks : public Lab {
 protected:
  void hand_in(const std::string& name, const std::string& text) {
    std::filesystem::create_directories(std::filesystem::path(folder / name).parent_path());
    write_text(folder / name, text);
  }
  Finished mark(const Words& words) {
    return gridlens(Words{"check"} + words + Words{"--backend", "sim"});
  }
};

TEST_F(ClassMarks, EachSubmissionHasItsRowWhateverTheOthersDo) {
  hand_in("class/s10.cu", remove_red());
  hand_in("class/s2.cu", bounded("  while (in[0].w > 0) {}"));
  hand_in("class/s3/hw.cu",
          changed(remove_red(), "out[y * width + x]", "out[y * width + x + 99999]"));
  hand_in("class/s4.cu", "int {");
  hand_in("class/s5.cu", std::string("PK\0\0", 4));
  hand_in("class/s6.zip", "");
  hand_in("class/__MACOSX/s7.cu", "");
  const Finished finished =
      mark({"in.png", "class", "--exercise", "remove-red", "--json", "--time-limit", "2"});
  EXPECT_EQ(finished.status, 3);
  const Json table = Json::parse(finished.out);
  std::vector<std::string> rows;
  for (const Json& row : table["rows"]) {
    rows.push_back(row["result"].get<std::string>() + ' ' + row["fault"].dump());
  }
  EXPECT_THAT(
      rows, testing::ElementsAre(R"(class/s2.cu "time_limit")", R"(class/s3/hw.cu "out_of_bounds")",
                                 R"(class/s4.cu "compile")", R"(class/s5.cu "unreadable")",
                                 "class/s10.cu null"));
  EXPECT_EQ(table["right"], 1);
  EXPECT_EQ(table["mistakes"]["compile"], 1);
  EXPECT_THAT(finished.err, HasSubstr("class/s6.zip"));
  EXPECT_THAT(finished.err, HasSubstr("1 of 5 right; 1 compile, 1 out_of_bounds"));
}

TEST_F(ClassMarks, ACsvKeepsNamesAsTextAndHasTheSectors) {
  hand_in("=1+1.cu", copy());
  const Finished finished =
      mark({"in.png", "=1+1.cu", "a,\"b\".png", "--channels", "gb", "--size", "64x16", "--csv"});
  EXPECT_THAT(
      finished.out,
      StartsWith("result,match,cause,fault,line,message,sectors_read,sectors_written,bank_ways,"
                 "global_atomics\n'=1+1.cu,false,unchanged,,,"));
  EXPECT_THAT(finished.out, HasSubstr(",128,128,0,0\n\"a,\"\"b\"\".png\",false,,unreadable,"));
}

TEST_F(ClassMarks, AnInstructorsKernelGivesTheAnswerAtEverySize) {
  hand_in("answer.cu", swap_red_and_blue());
  const Json narrow =
      check(changed(swap_red_and_blue(), "  out[", "  if (width < 8) p.x = 7;\n  out["),
            {"--answer", "answer.cu"});
  EXPECT_THAT(narrow["message"].get<std::string>(),
              HasSubstr("right on this picture, but at 7 × 5"));

  hand_in("answer.cu", "int {");
  expect_failure({"check", "in.png", "k.cu", "--csv", "--answer", "answer.cu", "--backend", "sim"},
                 1, "the answer's kernel does not compile");
}

TEST_F(ClassMarks, OneSceneHoldsTheAssignment) {
  hand_in("course/hw.toml",
          "version = 1\npicture = '../in.png'\n[assignment]\ntask = 'Swap them.'\nstarter = '''\n" +
              copy() + "'''\nanswer = '''\n" + swap_red_and_blue() + "'''\n");
  hand_in("a.cu", swap_red_and_blue());
  hand_in("b.cu", copy());
  const Finished finished = mark({"--scene", "course/hw.toml", "a.cu", "b.cu"});
  EXPECT_THAT(finished.out, StartsWith("a.cu: right"));
  EXPECT_THAT(finished.out, HasSubstr("b.cu: wrong (unchanged)"));

  const Scene scene = load_scenes(folder / "course/hw.toml").front();
  EXPECT_EQ(scene.homework, (Homework{"Swap them.", copy(), swap_red_and_blue()}));
  save_scene(scene, folder / "again.toml");
  EXPECT_EQ(load_scenes(folder / "again.toml").front().homework, scene.homework);

  hand_in("short.toml", "version = 1\n[assignment]\nexercise = 'pool'\nstarter = 'a.cu'\n");
  const Scene pool = load_scenes(folder / "short.toml").front();
  EXPECT_EQ(pool.settings, parse_exercise("pool").settings());
  EXPECT_EQ(pool.homework.value_or(Homework{}).starter, swap_red_and_blue());
  expect_failure({"check", "--scene", "short.toml", "a.cu"}, 2, "the scene has no picture");
}

TEST_F(ClassMarks, TheNotebookMarksItsStartersAndAnAnswer) {
  const std::string notebook = read_text(GRIDLENS_SOURCE "/docs/first-lab.ipynb");
  write_text(folder / "lab.ipynb",
             changed(notebook, "// To do: take the red away.", "pixel.x = 0;"));
  const std::string path =
      std::filesystem::path(program()).parent_path().string() + ":/usr/bin:/bin";
  const Finished finished = run({"env", "-C", folder.path(), "PATH=" + path,
                                 "IPYTHONDIR=" + folder / "ipython", "ipython3", "lab.ipynb"});
  EXPECT_EQ(finished.status, 0) << finished.out << finished.err;
  EXPECT_THAT(finished.out, HasSubstr("remove-red.cu: right"));
  EXPECT_THAT(finished.out, HasSubstr("grey.cu: wrong"));
  EXPECT_THAT(finished.out, HasSubstr("blur.cu: wrong (unchanged)"));
  EXPECT_EQ((*load_picture(folder / "remove-red-yours.png").image)(9, 9).r, 0);
}

}  // namespace
}  // namespace gridlens
