// The command line, through the real program.
#include "tests/support/commands.hpp"
#include "gpu/analysis/accuracy.hpp"

#include "app/bench/benchmark.hpp"
#include "app/documents/json.hpp"

namespace gridlens {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

TEST_F(Commands, RenderAppliesFlagsInTheChainsOrder) {
  const Finished finished = gridlens({"render", "--transpose", "--pool", "2", "in.png", "--blur=3",
                                      "--border", "mirror", "--gray", "-0.1,0.9,0.2", "--channels",
                                      "rg", "--round", "up", "--block", "7x9", "-o", "out.png"});
  ASSERT_EQ(finished.status, 0) << finished.err;
  expect_result("out.png",
                "channels=rg grey=-0.1,0.9,0.2 blur=3 border=mirror pool=2 transpose round=up");
}

TEST_F(Commands, RenderFillsAFolderAndGoesOnPastABadFile) {
  expect_failure({"render", "absent.png", "in.png", "-o", "results", "--transpose"}, 1,
                 "absent.png");
  expect_result("results/in.png", "transpose");
}

TEST_F(Commands, RenderTakesAFolderAndListsTheFailuresInOrder) {
  fs::create_directory(folder / "many");
  for (int i = 0; i < 12; ++i) save_image(source, folder / ("many/" + std::to_string(i) + ".tga"));
  save_image(source, folder / "many/3.bmp");
  write_text(folder / "many/10.tga", "");
  write_text(folder / "many/9.tga", "words");
  const Finished finished =
      gridlens({"render", "many", "-o", "results", "--format", "TIF", "--blur", "2"});
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.err, testing::MatchesRegex("gridlens: 2 of 13 files failed:\n.*9.tga': its "
                                                  "format is.*10.tga': the file is empty\n"));
  for (const char* const name : {"0.tif", "3.bmp.tif", "3.tga.tif", "11.tif"}) {
    expect_result(std::string("results/") + name, "blur=2");
  }
  EXPECT_EQ(std::distance(fs::directory_iterator(folder / "results"), {}), 11);
}

TEST_F(Commands, RenderDrawsItsProgressOnATerminal) {
  const Finished finished =
      run({"env", "-C", folder.path(), "PROGRAM=" + program(), "SHELL=/bin/sh", "script", "-qec",
           R"("$PROGRAM" render in.png sample:chart -o results)", "/dev/null"});
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.out,
              testing::AllOf(HasSubstr("#...............] 1 of 2"), HasSubstr("#] 2 of 2")));
}

TEST_F(Commands, RenderNeverOverwritesItsInputsUnasked) {
  expect_failure({"render", "in.png", "sample:chart", "-o", ".", "--transpose"}, 1, "--overwrite");
  expect_result("in.png", "");
}

TEST_F(Commands, AFailedSaveLeavesTheOldFileAndNoOther) {
  expect_failure({"render", "sample:chart", "-o", "in.png"}, 1,
                 "cannot save 'in.png': File too large", {"prlimit", "--fsize=2000"});
  expect_result("in.png", "");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
}

TEST_F(Commands, ATruncatedFileIsRefusedOnAnyNumberOfCores) {
  const std::string whole = read_text(folder / "in.png");
  write_text(folder / "cut.png", whole.substr(0, whole.size() * 6 / 10));
  for (int trial = 0; trial < 10; ++trial) {
    expect_failure({"info", "cut.png"}, 1, "cut short", {"VIPS_CONCURRENCY=16"});
  }
}

TEST_F(Commands, WrongUsageIsStatusTwo) {
  expect_failure({"render", "in.png"}, 2, "--output");
  expect_failure({"render", "in.png", "-o", "out.xyz"}, 2, ".png, .jpg");
  expect_failure({"render", "in.png", "sample:chart", "-o", "out.png"}, 2, "need a folder");
  expect_failure({"render", "in.png", "-o", "out.png", "--block", "64x32"}, 2,
                 "--block: a block of 64×32");
  expect_failure({"--block", "0x4"}, 2, "no threads");
  expect_failure({"in.png", "info"}, 2, "must come first");
  expect_failure({"in.png", "-o", "out.png"}, 2, "gridlens render IN");
  expect_failure({"--sharpen"}, 2, "--sharpen");
  expect_failure({"bench", "--size", "70000x1"}, 2, "65,535");
}

TEST_F(Commands, WithNoDisplayTheMessagePointsToRender) {
  expect_failure({}, 1, "gridlens render");
}

TEST_F(Commands, WithNoDeviceAutoTakesTheCpuAndCudaFails) {
  const Words hidden{"CUDA_VISIBLE_DEVICES="};
  const Json info = Json::parse(gridlens({"info", "--json"}, hidden).out);
  EXPECT_EQ(info["backend"], "cpu");
  EXPECT_THAT(info["reason"].get<std::string>(), HasSubstr("no "));
  expect_failure({"render", "in.png", "-o", "out.png", "--backend", "cuda"}, 1, "CUDA cannot run",
                 hidden);
}

TEST_F(Commands, RenderGoesOnAfterACudaFault) {
  if (const std::string why = why_no_cuda(); !why.empty()) GTEST_SKIP() << why;
  const Finished finished =
      gridlens({"render", "in.png", "-o", "out.png", "--blur", "2", "--kernel", "naive"},
               {"GRIDLENS_CUDA_FAULT=1"});
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.err, HasSubstr("CUDA error"));
  expect_result("out.png", "blur=2");
}

TEST_F(Commands, FilesThatSeveralCoresEncodeAreWhole) {
  for (const char* const name : {"whole.ppm", "bands.png", "bands.jpg"}) {
    ASSERT_EQ(gridlens({"render", "sample:4k", "--size", "2999x2001", "-o", name}).status, 0);
  }
  const auto read_by_imagemagick = [&](const std::string& name) {
    const Finished finished =
        run({"convert", "-regard-warnings", folder / name, folder / "read.ppm"});
    EXPECT_EQ(finished.status, 0) << finished.err;
    return load_picture(folder / "read.ppm").image;
  };
  const auto whole = load_picture(folder / "whole.ppm").image;
  EXPECT_TRUE(same_pixels(*read_by_imagemagick("bands.png"), *whole));
  EXPECT_TRUE(
      same_pixels(*read_by_imagemagick("bands.jpg"), *load_picture(folder / "bands.jpg").image));
  EXPECT_GT(psnr(*load_picture(folder / "bands.jpg").image, *whole), 40);
}

TEST_F(Commands, InfoDescribesAFile) {
  const Json info = Json::parse(gridlens({"info", "in.png", "--json"}).out);
  EXPECT_EQ(info, (Json{{"file", "in.png"},
                        {"width", 75},
                        {"height", 41},
                        {"layers", 1},
                        {"format", "png"},
                        {"depth", 8},
                        {"opaque", false},
                        {"layer_names", Json::array()},
                        {"also_holds", Json::array()}}));
}

TEST_F(Commands, BenchReportsConsistentFigures) {
  const Json row =
      Json::parse(gridlens({"bench", "--size", "640x400", "--blur", "3", "--json"}).out);
  const double median = row["median_ms"];
  EXPECT_EQ(row["flags"], "--blur 3");
  EXPECT_GE(row["spread_ms"], 0);
  EXPECT_NEAR(row["gb_per_s"].get<double>() * median, 640 * 400 * 8 / 1e6, 0.01);
  EXPECT_NEAR(row["copy_multiple"].get<double>() * row["copy_ms"].get<double>(), median,
              median / 100);
}

TEST_F(Commands, BenchTablesAndPlot) {
  // The exact rows are timed with alpha too.
  const std::size_t rows =
      (2 * chains_of(Table::kStandard).size()) + chains_of(Table::kNumbers).size();
  EXPECT_GE(rows, 40);
  EXPECT_EQ(Json::parse(gridlens({"bench", "--size", "64x48", "--json"}).out)["rows"].size(), rows);
  const Finished radii =
      gridlens({"bench", "--size", "4x3", "--alpha", "--table", "radii", "--plot", "plot.svg"});
  EXPECT_THAT(radii.out, HasSubstr("--blur 255"));
  EXPECT_THAT(read_text(folder / "plot.svg"), HasSubstr("<polyline"));
}

TEST_F(Commands, LaunchCountsAndGivesOccupancy) {
  const Json launch = Json::parse(gridlens({"launch", "--size", "76x62", "--block", "16x16",
                                            "--gpu", "h100", "--registers", "34", "--json"})
                                      .out);
  const Json expected{{"grid", {5, 4}},         {"blocks", 20}, {"threads", 5120},
                      {"active_threads", 4712}, {"warps", 160}, {"divergent_warps", 31},
                      {"idle_warps", 5}};
  for (const auto& field : expected.items()) EXPECT_EQ(launch[field.key()], field.value());
  const Json& occupancy = launch["occupancy"];
  EXPECT_EQ(occupancy["blocks_per_sm"], 6);
  EXPECT_EQ(occupancy["percent"], 75);
  EXPECT_EQ(occupancy["limited_by"], "registers");
  EXPECT_EQ(occupancy["textbook_blocks_per_sm"], 7);

  EXPECT_THAT(gridlens({"launch", "--size", "65535x7000", "--block", "1x1"}).out,
              HasSubstr("458745000 blocks"));
  expect_failure({"launch", "--gpu", "voodoo"}, 2, "rtx4090");
  expect_failure({"launch", "--blur", "200", "--kernel", "tiled"}, 2, "at most 112");
}

TEST_F(Commands, AFilterWithoutATeachingKernelIsNotSwappedForGrey) {
  for (const Words& command :
       {Words{"launch"}, Words{"trace"}, Words{"sweep", "--backend", "sim"}}) {
    for (const Words& filter : {Words{"--bc1"}, Words{"--grey", "pca"}, Words{"--resize", "8x8"}}) {
      expect_failure(command + filter + Words{"--size", "16x16"}, 2, "no teaching kernel");
    }
  }
  EXPECT_THAT(gridlens({"trace", "--size", "16x16", "--bc1", "--blur", "2"}).out,
              HasSubstr("blur_naive"));
}

TEST_F(Commands, TraceListsAWarpsAccessesInOrder) {
  const Words flags{"trace",    "--size", "64x64",   "--transpose",
                    "--kernel", "tiled",  "--block", "32x32"};
  const Json accesses = Json::parse(gridlens(flags + Words{"--json"}).out)["accesses"];
  ASSERT_EQ(accesses.size(), 4);
  EXPECT_EQ(accesses[0]["sectors"], 4);
  EXPECT_EQ(accesses[2]["space"], "shared");
  EXPECT_EQ(accesses[2]["kind"], "read");
  EXPECT_EQ(accesses[2]["bank_ways"], 32);
  EXPECT_LT(accesses[2]["line"], accesses[3]["line"]);
  EXPECT_THAT(gridlens(flags).out, HasSubstr("bank ways: 32"));
  expect_failure(flags + Words{"--block-index", "2,0"}, 2, "last block is 1,1");
}

TEST_F(Commands, SweepWritesCsvAndARecordingThatItCanShowAgain) {
  const Finished swept = gridlens({"sweep", "in.png", "--backend", "sim", "--csv", "-o", "s.json"});
  EXPECT_THAT(swept.out, testing::StartsWith("block_x,block_y,threads,median_ms"));
  EXPECT_EQ(std::ranges::count(swept.out, '\n'), 67);
  EXPECT_EQ(gridlens({"sweep", "--from", "s.json", "--json"}).out, read_text(folder / "s.json"));
  EXPECT_THAT(gridlens({"sweep", "--from", "s.json"}).out, HasSubstr("simulated"));
  expect_failure({"sweep", "--backend", "cpu"}, 1, "--from builtin:sweep-grey");
  expect_failure({"record", "--backend", "cpu", "-o", "r.json"}, 2, "CUDA");
}

TEST_F(Commands, FlagsMeanWhatPeopleIntend) {
  for (const Words& flags : {Words{"--grey", "in.png", "--blur", "5.0"},
                             Words{"in.png", "--grayscale", "--blur", "5,0", "--block", "16,16"},
                             Words{"in.png", "--blur", "5", "--gray"}}) {
    ASSERT_EQ(gridlens(Words{"render", "-o", "out.png"} + flags).status, 0) << flags[1];
    expect_result("out.png", "grey=bt601 blur=5");
  }
  expect_failure({"render", "in.png", "-o", "out.png", "--blur", "5.5"}, 2, "whole number");
  expect_failure({"render", "in.png", "-o", "out.png", "--grey", "bt602"}, 2, "bt602");
  expect_failure({"render", "in.png", "-o", "out.png", "--blur", "1", "--then", "--region", "9x9"},
                 1, "has no filter");
  EXPECT_EQ(settings_of("flip=Vertical"), settings_of("flip=v"));
}

TEST_F(Commands, TheHelpIsShortAndStartsWithTheFilters) {
  const std::string help = gridlens({"--help"}).out;
  EXPECT_LT(std::ranges::count(help, '\n'), 45);
  EXPECT_LT(help.find("--blur"), help.find("--block"));
  EXPECT_THAT(gridlens({"--help-all"}).out, testing::HasSubstr("--display"));
}

}  // namespace
}  // namespace gridlens
