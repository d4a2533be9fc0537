// The arithmetic of warps, occupancy and waves.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "gpu/analysis/occupancy.hpp"
#include "gpu/analysis/replay.hpp"
#include "gpu/analysis/warps.hpp"
#include "gpu/core/support/error.hpp"
#include "gpu/core/teaching.hpp"
#include "gpu/filters/blur/blur.hpp"
#include "tests/support/support.hpp"

namespace gridlens {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Blocks, warps, divergent warps and idle warps.
std::array<i64, 4> counts_of(const Launch& launch) {
  const LaunchCounts counts = count_launch(launch);
  return {counts.blocks, counts.warps, counts.divergent_warps, counts.idle_warps};
}

std::array<i64, 4> counts_of(Size size, const std::string& block) {
  return counts_of(pass_of("grey=mean block=" + block, size).launch);
}

WarpKind kind_by_asking_each_thread(const Launch& launch, const WarpId& warp) {
  bool some = false;
  bool all = true;
  const int end = std::min((warp.warp + 1) * kWarpSize, launch.block_threads());
  for (int id = warp.warp * kWarpSize; id < end; ++id) {
    const bool active = thread_in(launch, warp.block, id).active;
    some = some || active;
    all = all && active;
  }
  if (all) return WarpKind::kFull;
  return some ? WarpKind::kDivergent : WarpKind::kIdle;
}

TEST(Warps, WorkedExamples) {
  EXPECT_THAT(counts_of({76, 62}, "16x16"), ElementsAre(20, 160, 31, 5));
  EXPECT_THAT(counts_of({200, 150}, "16x16"), ElementsAre(130, 1040, 75, 65));
  EXPECT_THAT(counts_of({600, 799}, "16x16"), ElementsAre(1900, 15200, 437, 0));
  EXPECT_THAT(counts_of({640, 426}, "32x32"), ElementsAre(280, 8960, 0, 440));
  EXPECT_THAT(counts_of({65535, 7000}, "1x1"), ElementsAre(458'745'000, 458'745'000, 0, 0));
}

TEST(Warps, CountsAgreeWithEnumeration) {
  std::mt19937 random(4);
  const auto pick = [&](int most) { return std::uniform_int_distribution(1, most)(random); };
  for (int round = 0; round < 300; ++round) {
    const int across = pick(70);
    const Launch launch =
        pass_of(fmt::format("transpose block={}x{} mapping={}", across,
                            pick(std::min(1024 / across, 40)), round % 2 == 0 ? "row" : "column"),
                {pick(90), pick(90)})
            .launch;
    std::map<WarpKind, i64> kinds;
    for (int i = 0; i < launch.grid.area() * launch.warps(); ++i) {
      const int block = i / launch.warps();
      const WarpId warp{{block % launch.grid.width, block / launch.grid.width}, i % launch.warps()};
      const WarpKind kind = kind_by_asking_each_thread(launch, warp);
      ASSERT_EQ(kind_of(launch, warp), kind);
      ++kinds[kind];
    }
    EXPECT_EQ(count_launch(launch).full_warps(), kinds[WarpKind::kFull]);
    EXPECT_EQ(count_launch(launch).divergent_warps, kinds[WarpKind::kDivergent]);
    EXPECT_EQ(count_launch(launch).idle_warps, kinds[WarpKind::kIdle]);
  }
}

TEST(Warps, ColumnMappingTurnsThreadsAcrossThePicture) {
  const Launch launch = pass_of("grey=mean mapping=column", {76, 62}).launch;
  EXPECT_EQ(launch.grid, (Size{4, 5}));
  const Thread thread = thread_at(launch, {37, 19});
  EXPECT_EQ(thread.block, (Index{2, 1}));
  EXPECT_EQ(thread.thread, (Index{5, 3}));
  EXPECT_EQ(thread.pixel, (Index{19, 37}));
  EXPECT_EQ(thread.warp().warp, 1);
  EXPECT_EQ(thread.lane(), 21);
}

TEST(Occupancy, WorkedExamples) {
  EXPECT_EQ(hardware_occupancy(kH100, {512, 31}).percent, 100);
  EXPECT_EQ(hardware_occupancy(kH100, {512, 33}).percent, 75);
  EXPECT_EQ(hardware_occupancy(kH100, {512, 33}).limited_by, Resource::kRegisters);
  EXPECT_EQ(hardware_occupancy(kH100, {256, 34}).blocks, 6);
  EXPECT_EQ(textbook_occupancy(kH100, {256, 34}).blocks, 7);
  EXPECT_EQ(hardware_occupancy(kH100, {32, 16}).limited_by, Resource::kBlocks);
  EXPECT_EQ(hardware_occupancy(kH100, {1024, 65}).blocks, 0);
}

TEST(Occupancy, TheCapGivesExactlySoManyBlocksOnEveryGpu) {
  for (const GpuModel& gpu : kGpus) {
    for (int cap = 1; cap < gpu.blocks_per_sm; ++cap) {
      const int bytes = gpu.shared_bytes_to_cap(cap);
      EXPECT_LE(bytes, gpu.shared_per_block);
      EXPECT_EQ(hardware_occupancy(gpu, {32, 16, bytes}).blocks, cap) << gpu.sms;
    }
  }
}

TEST(Ladders, ATileThatIsTooLargeIsExplained) {
  const Settings settings = settings_of("blur=57 kernel=tiled");
  EXPECT_THAT(kernel_problem(settings, kT4).value_or(""), HasSubstr("at most 56"));
  EXPECT_EQ(kernel_problem(settings_of("blur=56 kernel=tiled"), kT4), std::nullopt);
  EXPECT_THROW(plan_for_gpu(settings, {{64, 64}}, kT4), UsageError);
  EXPECT_EQ(launchable(settings, Samples::kBytes, kT4).kernel(filter_of<filters::blur::Values>()),
            Kernel::kTuned);
  EXPECT_EQ(launchable(settings, Samples::kBytes, kH100), settings);
}

TEST(Schedule, TheModelHasWavesAndATail) {
  const Schedule model(20, 2, 4);
  EXPECT_EQ(model.duration(), 3);
  EXPECT_EQ(model.waves(), 2.5);
  EXPECT_EQ(model.block(9), (BlockRun{1, 2, 1}));
  EXPECT_EQ(model.running(1, 0.5), 4);
  EXPECT_EQ(model.running(1, 2.5), 2);
  EXPECT_EQ(model.finished(2.5), 16);
  EXPECT_EQ(model.finished(3), 20);
}

TEST(Schedule, ARecordingSaysWhatRanWhen) {
  Replay replay;
  replay.sms = 2;
  replay.blocks = {{0, 50, 0}, {10, 40, 0}, {0, 30, 1}, {50, 90, 0}};
  const Schedule schedule(replay);
  EXPECT_EQ(schedule.duration(), 90);
  EXPECT_EQ(schedule.resident(), 2);
  EXPECT_EQ(schedule.running(0, 20), 2);
  EXPECT_EQ(schedule.running(1, 35), 0);
  EXPECT_EQ(schedule.finished(45), 2);
}

}  // namespace
}  // namespace gridlens
