// The sectors and banks that the simulator finds in the teaching kernels' source.
#include <gmock/gmock.h>

#include "assets/embedded.hpp"
#include "gpu/backends/sim/sim.hpp"
#include "gpu/core/teaching.hpp"
#include "tests/support/support.hpp"

namespace gridlens {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<Access> accesses_of(const Pass& pass, const WarpId& warp) {
  std::vector<Access> accesses;
  trace_warp({pass}, warp, [&](const Access& access) { accesses.push_back(access); });
  return accesses;
}

std::vector<int> costs_of(const std::string& words, Size size = {1024, 1024}, WarpId warp = {}) {
  std::vector<int> costs;
  for (const Access& access : accesses_of(pass_of(words, size), warp)) {
    costs.push_back(access.cost());
  }
  return costs;
}

TEST(Trace, ANaiveTransposeScattersItsWrites) {
  EXPECT_THAT(costs_of("transpose block=32x8"), ElementsAre(4, 32));
  EXPECT_THAT(costs_of("transpose block=16x16"), ElementsAre(4, 16));
  EXPECT_THAT(costs_of("transpose block=8x32"), ElementsAre(4, 8));
  EXPECT_THAT(costs_of("transpose block=32x8 mapping=column"), ElementsAre(32, 4));
}

TEST(Trace, PaddingSpreadsAColumnOverTheBanks) {
  EXPECT_THAT(costs_of("transpose block=32x32 kernel=tiled"), ElementsAre(4, 1, 32, 4));
  EXPECT_THAT(costs_of("transpose block=32x32 kernel=padded"), ElementsAre(4, 1, 1, 4));
  EXPECT_THAT(costs_of("transpose kernel=tiled"), ElementsAre(4, 1, 8, 4));
  EXPECT_THAT(costs_of("transpose kernel=padded"), ElementsAre(4, 2, 2, 4));
}

TEST(Trace, ThreadsPastTheEdgeTouchNothing) {
  const Pass pass = pass_of("grey=mean kernel=naive", {76, 62});
  EXPECT_EQ(accesses_of(pass, {{4, 0}, 0}).front().lanes(), 24);
  EXPECT_TRUE(accesses_of(pass, {{0, 3}, 7}).empty());
}

TEST(Trace, ALoopStaysInStepWhereSomeLanesSitOut) {
  // The row above the picture is skipped, and lane 0 has no pixel to its left.
  EXPECT_THAT(costs_of("blur=1 block=32x1"), ElementsAre(4, 4, 5, 4, 4, 5, 4));
  EXPECT_EQ(accesses_of(pass_of("blur=1 block=32x1", {64, 64}), {}).front().lanes(), 31);
}

TEST(Trace, EveryAccessNamesTheLineThatMadeIt) {
  for (const char* const words :
       {"channels=r kernel=naive", "grey=mean kernel=naive", "pool=2 kernel=naive",
        "blur=2 border=keep kernel=naive", "blur=2 kernel=separable", "blur=2 kernel=tiled",
        "transpose kernel=naive", "transpose kernel=padded"}) {
    const Plan plan = plan_for_gpu(settings_of(words), {{64, 64}}, kH100);
    for (const Pass& pass : plan.passes()) {
      const std::string_view source = embedded(pass.source.file);
      const std::vector<Access> accesses = accesses_of(pass, {});
      EXPECT_GE(accesses.size(), 2) << words;
      for (const Access& access : accesses) {
        EXPECT_THAT(std::string(line_of(source, access.site.line)),
                    HasSubstr(access.site.space == Space::kShared ? "tile[" : "["));
      }
    }
  }
}

// Nsight Compute's l1tex counters on an H100, for 200×150 pixels: requests and sectors of global
// reads, the same of global writes, and wavefronts of shared reads and writes.
TEST(Trace, AgreesWithTheProfiler) {
  const std::map<std::string, std::vector<i64>> counted{
      {"grey=bt601 block=16x16", {975, 3750, 975, 3750, 0, 0}},
      {"grey=bt601 mapping=column", {1000, 15000, 1000, 15000, 0, 0}},
      {"grey=bt601 block=5x7", {1720, 9735, 1720, 9735, 0, 0}},
      {"transpose block=32x8", {1050, 3750, 1050, 30000, 0, 0}},
      {"transpose block=8x32", {950, 3750, 950, 7600, 0, 0}},
      {"transpose block=32x32 kernel=tiled", {1050, 3750, 1000, 3800, 30000, 1050}},
      {"transpose block=32x32 kernel=padded", {1050, 3750, 1000, 3800, 1000, 1050}},
      {"transpose kernel=tiled", {975, 3750, 1000, 3800, 7500, 975}},
      {"transpose kernel=padded", {975, 3750, 1000, 3800, 1900, 1875}},
      {"blur=2 kernel=naive", {24245, 128712, 975, 3750, 0, 0}},
      {"blur=2 kernel=separable", {4849, 74400, 975, 3750, 0, 0}},
      {"blur=2 kernel=tiled", {1573, 10277, 975, 3750, 46875, 1690}},
      {"convolve=0,0,0,0,1 kernel=naive", {49725, 157183, 975, 3750, 0, 0}},
      {"convolve=0,0,0,0,1 kernel=constant", {25350, 132808, 975, 3750, 0, 0}},
      {"convolve=0,0,0,0,1 kernel=tiled", {1690, 10752, 975, 3750, 48750, 1690}},
      {"levels=auto kernel=naive", {13325, 36900, 7150, 20670, 0, 0}},
      {"levels=auto kernel=convergent", {4225, 12720, 2600, 8580, 0, 0}},
      {"levels=auto kernel=shared", {975, 3750, 0, 0, 3250, 2600}},
      {"pool=3 kernel=naive", {1125, 11250, 125, 450, 0, 0}}};
  for (const auto& [words, counters] : counted) {
    const Traffic traffic = trace_launch({pass_of(words, {200, 150})});
    const SiteTraffic reads = traffic.total(Space::kGlobal, Direction::kRead);
    const SiteTraffic writes = traffic.total(Space::kGlobal, Direction::kWrite);
    EXPECT_EQ((std::vector{reads.requests, reads.cost, writes.requests, writes.cost,
                           traffic.total(Space::kShared, Direction::kRead).cost,
                           traffic.total(Space::kShared, Direction::kWrite).cost}),
              counters)
        << words;
  }
}

TEST(Trace, ASmallLaunchIsCountedAndALargeOneSampled) {
  const Traffic small = trace_launch({pass_of("transpose block=32x8", {256, 128})});
  EXPECT_FALSE(small.sampled);
  EXPECT_EQ(small.total(Space::kGlobal, Direction::kWrite).cost, 256 * 128);

  const Traffic large = trace_launch({pass_of("transpose block=32x8", {7680, 4320})});
  EXPECT_TRUE(large.sampled);
  EXPECT_EQ(large.total(Space::kGlobal, Direction::kRead).cost, 7680 * 4320 / 8);
}

}  // namespace
}  // namespace gridlens
