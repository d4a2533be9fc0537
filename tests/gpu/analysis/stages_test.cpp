// What the simulator sees of the teaching kernels: a block's stages, atomics and operations.
#include <gmock/gmock.h>

#include "app/io/samples/samples.hpp"
#include "app/io/scaling.hpp"
#include "app/lab/tracer.hpp"
#include "gpu/analysis/roofline.hpp"
#include "gpu/core/parameters.hpp"
#include "gpu/filters/convolve/convolve.hpp"
#include "tests/support/support.hpp"

namespace gridlens {
namespace {

using testing::ElementsAre;

Tracer tracer_of(const Settings& settings, Image picture) {
  const Plan plan = plan_for_gpu(settings, {picture.size()}, kH100);
  return {plan, plan.teaching_pass({}), settings.steps,
          std::make_shared<const Image>(std::move(picture))};
}

BlockStages stages_of(const std::string& words, Index block = {}) {
  return tracer_of(settings_of(words), random_image({64, 48}, false, 3)).stages(block);
}

std::vector<int> warps_of(const BlockStages& block, WarpKind kind) {
  std::vector<int> counts(block.stages.size());
  std::ranges::transform(block.stages, counts.begin(),
                         [&](const Stage& stage) { return block.count(stage, kind); });
  return counts;
}

TEST(Stages, AnInterleavedTreeDivergesAndAConvergentOneHardlyDoes) {
  EXPECT_THAT(warps_of(stages_of("levels=auto kernel=naive"), WarpKind::kDivergent),
              ElementsAre(0, 8, 8, 8, 8, 8, 4, 2, 1));
  for (const char* const words : {"levels=auto kernel=convergent", "levels=auto kernel=shared"}) {
    const BlockStages block = stages_of(words);
    EXPECT_THAT(warps_of(block, WarpKind::kDivergent), ElementsAre(0, 0, 0, 0, 1, 1, 1, 1, 1));
    EXPECT_THAT(warps_of(block, WarpKind::kIdle), ElementsAre(0, 4, 6, 7, 7, 7, 7, 7, 7));
  }
  EXPECT_THAT(warps_of(stages_of("levels=auto kernel=shuffle"), WarpKind::kFull),
              ElementsAre(8, 0));
}

TEST(Stages, ATreeInGlobalMemoryIsDrawnAndEndsInTheBlocksRange) {
  const BlockStages block = stages_of("levels=auto block=4x1", {2, 1});
  ASSERT_EQ(block.arrays.size(), 1);
  const StageArray& array = block.arrays.front();
  EXPECT_EQ(array.space, Space::kGlobal);
  EXPECT_EQ(array.length, 4);
  std::vector<std::pair<int, int>> flows;
  for (const auto& [from, to] : block.stages.at(1).flows) flows.emplace_back(from, to);
  EXPECT_THAT(flows, testing::UnorderedElementsAre(std::pair(0, 0), std::pair(1, 0),
                                                   std::pair(2, 2), std::pair(3, 2)));

  const Image picture = random_image({64, 48}, false, 3);
  std::pair<u64, u64> range{255, 0};
  for (const Rgba p : picture.row(1).subspan(8, 4)) {
    range = {std::min<u64>({range.first, p.r, p.g, p.b}),
             std::max<u64>({range.second, p.r, p.g, p.b})};
  }
  EXPECT_EQ(array.type.halves(block.stages.back().cells.front().bits), range);
}

TEST(Stages, BothScansGiveTheRunningTotalByTheTextbooksAdditions) {
  // n log n − (n − 1), and 2n − 2 − log n.
  for (const auto& [words, additions] : {std::pair{"equalise kernel=kogge-stone", 1793},
                                         std::pair{"equalise kernel=brent-kung", 502}}) {
    const BlockStages block = stages_of(words);
    std::size_t flows = 0;
    for (const Stage& stage : block.stages) flows += stage.flows.size();
    EXPECT_EQ(flows, 2 * additions) << words;
    u64 total = 0;
    for (std::size_t bin = 0; bin < 256; ++bin) {
      total += block.stages.front().cells.at(bin).bits;
      ASSERT_EQ(block.stages.back().cells.at(bin).bits, total) << words;
    }
    EXPECT_EQ(total, 64 * 48);
  }
}

TEST(Stages, ATileHoldsWhatTheStepsBeforeItHaveMade) {
  const BlockStages block = stages_of("flip=h convolve=emboss kernel=convolve=tiled", {1, 1});
  const StageArray& tile = block.arrays.at(0);
  EXPECT_EQ(std::tuple(tile.name, tile.length, tile.row_length), std::tuple("tile", 18 * 18, 18));
  EXPECT_EQ(std::bit_cast<Rgba>(static_cast<u32>(block.stages.at(0).cells.at(0).bits)),
            random_image({64, 48}, false, 3)(63 - 15, 15));
}

TEST(Stages, AnArraysTypeComesFromItsDeclaration) {
  using Kind = ElementType::Kind;
  const char* const source =
      R"(__global__ void other() { __shared__ int a[4]; extern __shared__ char rest[]; }
      __global__ void k(const float* __restrict__ in, Mine* own) { // char a[1];
        __shared__ unsigned char a[4][4], b[2]; extern __shared__ double dynamic[]; })";
  const auto found = [&](const char* name) {
    const DeclaredArray array = declared_array(source, "k", name);
    const ElementType type = array.type.value_or(ElementType{.bytes = 0});
    return std::tuple(array.name, type.kind, type.bytes);
  };
  EXPECT_EQ(found("a"), std::tuple("a", Kind::kUnsigned, 1));
  EXPECT_EQ(found("b"), std::tuple("b", Kind::kUnsigned, 1));
  EXPECT_EQ(found("in"), std::tuple("in", Kind::kReal, 4));
  EXPECT_EQ(found(""), std::tuple("dynamic", Kind::kReal, 8));
  EXPECT_EQ(found("own"), std::tuple("own", Kind::kSigned, 0));
}

TEST(Atomics, MeetInASkyAndHardlyInAMeadow) {
  const auto meeting = [](Image picture) {
    return tracer_of(settings_of("equalise kernel=naive"), std::move(picture))
        .launch()
        .total(Space::kGlobal, Direction::kAtomic)
        .mean_meeting();
  };
  EXPECT_EQ(meeting(flat_image({64, 32}, {1, 2, 3, 255})), 32);
  EXPECT_GT(meeting(paint_sky({384, 216})), 20);
  EXPECT_LT(meeting(paint_meadow({384, 216})), 4);
}

// Nsight Compute 2025.3 on an H100, for a sample scaled to 200×150: requests, sectors and threads
// of global atomics, wavefronts of shared ones, and fadd + fmul + 2 ffma.
TEST(Atomics, AgreeWithTheProfiler) {
  struct Row {
    const char* words;
    Image (*paint)(Size);
    std::vector<i64> counters;
  };
  for (const auto& [words, paint, counters] :
       {Row{"equalise kernel=naive", paint_sky, {975, 18649, 30000, 0, 150000}},
        Row{"equalise kernel=naive", paint_meadow, {975, 13253, 30000, 0, 150000}},
        Row{"equalise kernel=private", paint_meadow, {660, 1876, 8863, 2087, 150000}},
        Row{"equalise kernel=coarsened", paint_sky, {56, 188, 1418, 975, 150000}},
        Row{"levels=auto kernel=shuffle", paint_meadow, {260, 260, 260, 0, 0}}}) {
    const Traffic traffic =
        tracer_of(settings_of(words), scale_to_cover(paint({3840, 2160}), {200, 150})).launch();
    const SiteTraffic global = traffic.total(Space::kGlobal, Direction::kAtomic);
    const std::vector found{global.requests, global.cost, global.lanes,
                            traffic.total(Space::kShared, Direction::kAtomic).cost,
                            traffic.operations.value_or(-1)};
    // Now and then a GPU sends a sector of atomics once more.
    const auto agree = [&](i64 ours, i64 counted) {
      return ours == counted || (ours == global.cost && std::abs(ours - counted) < counted / 400);
    };
    EXPECT_TRUE(std::ranges::equal(found, counters, agree))
        << testing::PrintToString(found) << words;
  }
}

TEST(Roofline, EachRungOfTheConvolutionAsksForFewerBytes) {
  const auto work = [](const char* kernel) {
    const Settings settings =
        from_flags(fmt::format("{} --kernel {}", filters::convolve::dense_flags(5), kernel));
    return Intensity(tracer_of(settings, Image({64, 32})).launch());
  };
  constexpr i64 kPixels = i64{64} * 32;
  for (const char* const kernel : {"naive", "constant", "tiled"}) {
    EXPECT_EQ(work(kernel).operations, kPixels * 25 * 6) << kernel;
    EXPECT_EQ(work(kernel).least_bytes, kPixels * 8) << kernel;
  }
  // The window, the centre's alpha and the result.
  EXPECT_EQ(work("naive").asked_bytes, kPixels * ((25 * 8) + 1 + 4));
  EXPECT_EQ(work("constant").asked_bytes, kPixels * ((25 * 4) + 1 + 4));
  EXPECT_EQ(work("tiled").asked_bytes, (i64{8} * 20 * 20 * 4) + (kPixels * 4));
}

}  // namespace
}  // namespace gridlens
