#include <gmock/gmock.h>

#include <random>

#include "gpu/core/support/error.hpp"
#include "gpu/filters/blur/shapes.hpp"
#include "gpu/filters/grey/grey.hpp"
#include "gpu/filters/pool/pool.hpp"
#include "gpu/filters/transpose/transpose.hpp"
#include "tests/support/support.hpp"

namespace gridlens {
namespace {

using testing::ElementsAre;

constexpr ImageInfo k4K{{3840, 2160}};

Plan plan_of(const std::string& words, const ImageInfo& image = k4K) {
  return plan_for_gpu(settings_of(words), image, kH100);
}

std::vector<std::string> names(const Plan& plan) {
  std::vector<std::string> all;
  for (const Pass& pass : plan.passes()) all.emplace_back(pass.name());
  return all;
}

TEST(Plan, FusesTunedStages) {
  EXPECT_THAT(names(plan_of("")), ElementsAre("copy"));
  EXPECT_THAT(names(plan_of("grey=bt601 blur=5 transpose")),
              ElementsAre("grey + blur + transpose"));
  EXPECT_THAT(names(plan_of("channels=r blur=5 transpose")),
              ElementsAre("channels + blur + transpose"));
  EXPECT_THAT(names(plan_of("grey=bt601 blur=30 transpose")),
              ElementsAre("grey + transpose", "blur"));
  EXPECT_THAT(names(plan_of("grey=mean pool=3 transpose")),
              ElementsAre("grey + pool", "transpose"));
  EXPECT_THAT(names(plan_of("blur=255")), ElementsAre("band sums", "blur"));
}

TEST(Plan, GivesNaiveStagesALaunchEach) {
  EXPECT_THAT(names(plan_of("channels=r grey=bt601 blur=1 pool=2 transpose kernel=naive")),
              ElementsAre("channels", "grey", "blur", "pool", "transpose"));
  EXPECT_THAT(names(plan_of("channels=r grey=bt601 blur=1 transpose kernel=blur=naive")),
              ElementsAre("channels + grey", "blur", "transpose"));
}

TEST(Plan, FusesAcrossGroupsButNotAcrossARegionsEdge) {
  EXPECT_THAT(names(plan_of("grey=bt601 then blur=5 then transpose")),
              ElementsAre("grey + blur + transpose"));
  EXPECT_THAT(names(plan_of("blur=3 then blur=3 then grey=bt601")),
              ElementsAre("blur", "blur 2", "grey"));
  EXPECT_THAT(names(plan_of("grey=bt601 then channels=r")), ElementsAre("grey", "channels"));
  EXPECT_THAT(names(plan_of("channels=r then grey=bt601 blur=5 region=9x9 then transpose")),
              ElementsAre("channels", "grey + blur", "region", "transpose"));
  EXPECT_THROW(plan_of("pool=2 region=9x9"), UsageError);
}

TEST(Plan, NaiveGridsRoundUp) {
  const Launch launch = plan_of("grey=bt601 block=16x16", {{76, 62}}).passes()[0].launch;
  EXPECT_EQ(launch.grid, (Size{5, 4}));
  EXPECT_EQ(launch.threads(), 5120);
  EXPECT_EQ(launch.overhang(), (Size{4, 2}));
}

TEST(Plan, PlacesEachGridOnTheResult) {
  const Plan plan = plan_of("blur=1 pool=4 transpose kernel=naive");
  EXPECT_EQ(plan.placement(0).shrink[0], 4);
  EXPECT_EQ(plan.placement(1).shrink[0], 1);
  const Plan sampled =
      plan_for_gpu(settings_of("grey=bt601 resize=50x10 sample=linear shift=3,4 pool=2 transpose"),
                   {{100, 80}}, kH100);
  EXPECT_EQ(sampled.placement(0).shrink, (std::array<double, 2>{16, 4}));
  EXPECT_EQ(sampled.placement(0).shift, (std::array<double, 2>{4, 3}));
  EXPECT_EQ(sampled.placement(1).shrink, (std::array<double, 2>{2, 2}));
  EXPECT_TRUE(plan.placement(1).transposed);
  EXPECT_FALSE(plan_of("grey=bt601 blur=30 transpose").placement(1).transposed);
}

TEST(Plan, SlicesOnlyALongNaiveBlur) {
  EXPECT_FALSE(plan_of("blur=5 kernel=naive").sliced());
  EXPECT_FALSE(plan_of("blur=255").sliced());
  const Launch launch = plan_of("blur=255 kernel=naive").passes()[0].launch;
  EXPECT_GT(launch.slices(), 50);
  EXPECT_GE(launch.slice.area(), kH100.sms);
}

TEST(Plan, RefusesAnIllegalBlock) {
  Settings settings;
  settings.block = {64, 32};
  EXPECT_THROW(plan_for_gpu(settings, k4K, kH100), UsageError);
}

void expect_legal(const Pass& pass, const GpuModel& gpu) {
  const Launch& launch = pass.launch;
  EXPECT_EQ(block_problem(launch.block), std::nullopt);
  EXPECT_LE(launch.grid.height, 65535);
  EXPECT_LE(launch.shared_bytes, gpu.shared_per_block);
  if (launch.top < 0) return;
  EXPECT_EQ(launch.grid, tiles_over(launch.domain, launch.tile));
  if (pass.source.function == std::string_view("blur_tuned")) {
    EXPECT_LE(launch.block.area() * blur_registers(sum_planes(pass.in_format, pass.opaque),
                                                   blur_columns(pass), gpu.major),
              kRegistersPerSm);
  }
}

TEST(Plan, EveryLaunchIsLegalOnSmallAndLargeCards) {
  std::mt19937 random(7);
  const auto pick = [&](int least, int most) {
    return std::uniform_int_distribution(least, most)(random);
  };
  for (int trial = 0; trial < 4096 && !HasFailure(); ++trial) {
    Settings s;
    put_step(s, filters::blur::Values{trial % 256});
    put_step(s, filters::grey::kPresets[0].weights, pick(0, 1) == 1);
    if (pick(0, 1) == 1) put_step(s, filters::pool::Values{pick(1, filters::pool::kMaxCell)});
    put_step(s, filters::transpose::Values{}, pick(0, 1) == 1);
    for (Kernel& kernel : s.kernels) kernel = pick(0, 3) == 0 ? Kernel::kNaive : Kernel::kTuned;
    const Size size{pick(1, 7000), pick(1, kMaxSide)};
    const GpuModel& gpu = pick(0, 1) == 1 ? kH100 : kT4;
    const Plan plan = plan_for_gpu(s, {size, pick(0, 1) == 1}, gpu);
    EXPECT_EQ(plan.result_size(), s.result_size(size));
    for (const Pass& pass : plan.passes()) expect_legal(pass, gpu);
  }
}

}  // namespace
}  // namespace gridlens
