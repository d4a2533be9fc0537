// Sweeps, recorded launches and the runtime's occupancy.
#include <gmock/gmock.h>

#include "gpu/analysis/occupancy.hpp"
#include "gpu/backends/cpu/cpu.hpp"
#include "gpu/backends/cuda/cuda.hpp"
#include "gpu/backends/sim/sim.hpp"
#include "gpu/core/support/error.hpp"
#include "gpu/core/teaching.hpp"
#include "tests/support/support.hpp"

namespace gridlens {
namespace {

std::unique_ptr<Backend> loaded(std::unique_ptr<Backend> backend, Size size) {
  backend->load(std::make_shared<const Image>(random_image(size, false, 1)));
  return backend;
}

TEST(Sweep, ACancelledOneKeepsTheCellsThatWereDone) {
  const auto backend = loaded(make_sim_backend(), {20, 20});
  std::stop_source stop;
  const Sweep sweep = run_sweep(*backend, settings_of("grey=mean transpose kernel=naive"), "grey",
                                stop.get_token(), [&](const Sweep& so_far) {
                                  if (so_far.cells.size() == 5) stop.request_stop();
                                });
  EXPECT_EQ(sweep.cells.size(), 5);
  EXPECT_EQ(sweep.origin.pass, "grey");
  EXPECT_EQ(sweep.origin.backend, "sim");
  EXPECT_TRUE(sweep.origin.describes(settings_of("grey=mean transpose block=4x4"), {20, 20}));
  EXPECT_FALSE(sweep.origin.describes(settings_of("grey=mean transpose block=4x4"), {20, 21}));
  EXPECT_FALSE(sweep.origin.describes(settings_of("grey=mean transpose kernel=tiled"), {20, 20}));
}

TEST(Sweep, TheCpuHasNothingToSweep) {
  EXPECT_THROW(run_sweep(*loaded(make_cpu_backend(), {8, 8}), settings_of("grey=mean kernel=naive"),
                         "", {}, {}),
               Error);
}

class OnCuda : public testing::Test {
 protected:
  void SetUp() override {
    if (const std::string why = why_no_cuda(); !why.empty()) GTEST_SKIP() << why;
    backend = loaded(make_cuda_backend(), {1000, 700});
    gpu = backend->device().model();
  }

  void expect_the_runtimes_occupancy(const Settings& settings) const {
    const Plan plan = backend->plan(settings);
    for (const Pass& pass : plan.passes()) {
      const KernelUse use = kernel_use(pass);
      const BlockNeeds needs{pass.launch.block_threads(), use.registers, pass.launch.shared_bytes};
      EXPECT_EQ(hardware_occupancy(gpu, needs).blocks, use.blocks_per_sm)
          << pass.source.function << ' ' << pass.launch.block << ' ' << needs.shared_bytes;
      if (!pass.teaching()) continue;
      EXPECT_EQ(compiled_registers(pass, gpu).value_or(use.registers), use.registers);
    }
  }

  std::unique_ptr<Backend> backend;
  GpuModel gpu;
};

TEST_F(OnCuda, OccupancyAgreesWithTheRuntimeForTeachingKernels) {
  std::vector<Size> blocks = sweep_blocks();
  blocks.insert(blocks.end(), {{3, 5}, {33, 1}, {24, 24}, {31, 31}});
  for (const char* const words :
       {"channels=r grey=mean blur=2 pool=2 transpose kernel=naive", "blur=9 kernel=separable",
        "blur=5 convolve=emboss transpose kernel=tiled",
        "levels=auto equalise kernel=shared,equalise=brent-kung"}) {
    Settings settings = settings_of(words);
    for (const Size block : blocks) {
      for (const int cap : {0, 1, 3, 7}) {
        settings.block = block;
        settings.resident = cap;
        expect_the_runtimes_occupancy(settings);
      }
    }
  }
}

TEST_F(OnCuda, OccupancyAgreesWithTheRuntimeForTunedKernels) {
  for (const char* const words : {"", "transpose", "pool=2", "pool=7", "blur=5", "blur=255",
                                  "grey=mean blur=5 transpose", "grey=mean blur=64"}) {
    expect_the_runtimes_occupancy(settings_of(words));
  }
}

TEST_F(OnCuda, ASweepTimesEveryShapeThatTheKernelCanTake) {
  backend = loaded(std::move(backend), {64, 48});
  const Sweep sweep =
      run_sweep(*backend, settings_of("blur=30 kernel=tiled"), "", {}, [](const Sweep&) {});
  ASSERT_EQ(sweep.cells.size(), 66);
  for (const auto& [block, time, problem] : sweep.cells) {
    EXPECT_NE(time.median > 0, !problem.empty()) << block;
  }
  EXPECT_THAT(sweep.find({1024, 1})->problem, testing::HasSubstr("shared memory"));
  EXPECT_EQ(sweep.find({16, 16})->problem, "");
}

TEST_F(OnCuda, ARecordingHasEveryBlockAndObeysTheCap) {
  for (const char* const words : {"grey=mean", "transpose kernel=padded", "blur=3 kernel=tiled"}) {
    Settings settings = for_study(settings_of(words));
    settings.resident = 2;
    const Replay replay = record_launch(*backend, settings, "", {}).value_or(Replay{});
    EXPECT_EQ(replay.grid, (Size{63, 44}));
    ASSERT_EQ(replay.blocks.size(), 63 * 44);
    EXPECT_TRUE(std::ranges::all_of(
        replay.blocks, [](const BlockRun& run) { return run.start >= 0 && run.end >= run.start; }));
    EXPECT_THAT(Schedule(replay).resident(), testing::AnyOf(1, 2)) << words;
  }
}

}  // namespace
}  // namespace gridlens
