// What the back ends take: memory, allocations, and the GPU's time.
#include <cstdlib>
#include <new>

#include "app/viewer/worker.hpp"
#include "gpu/backends/cpu/cpu.hpp"
#include "gpu/backends/cuda/cuda.hpp"
#include "gpu/core/reference.hpp"
#include "tests/support/support.hpp"

namespace {
std::atomic<long> allocations{0};
}  // namespace

[[gnu::noinline]] void* operator new(std::size_t bytes) {
  ++allocations;
  if (void* const memory = std::malloc(bytes)) return memory;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*bytes*/) noexcept {
  std::free(memory);
}

namespace gridlens {
namespace {

class Resources : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    const bool cuda = GetParam() == "cuda";
    if (const std::string why = cuda ? why_no_cuda() : ""; !why.empty()) GTEST_SKIP() << why;
    backend = cuda ? make_cuda_backend() : make_cpu_backend();
    backend->load(source);
  }

  std::shared_ptr<const Image> source =
      std::make_shared<const Image>(random_image({1920, 1080}, true, 1));
  std::unique_ptr<Backend> backend;
};

TEST_P(Resources, ASteadyFrameAllocatesNothingAndAllStaysWithinFiveImages) {
  for (const char* const words :
       {"blur=5", "grey=bt601 blur=200 transpose", "blur=255 pool=1 transpose",
        "blur=9 region=99x99+5+5 then grey=mean blur=2 then transpose",
        "channels=g grey=mean blur=1 pool=2 transpose kernel=naive"}) {
    const Settings settings = settings_of(words);
    backend->run(backend->plan(settings), {});
    const std::size_t memory = backend->memory_bytes();
    const long before = allocations;
    for (int frame = 0; frame < 3; ++frame) backend->run(backend->plan(settings), {});
    EXPECT_EQ(allocations, before) << words;
    EXPECT_EQ(backend->memory_bytes(), memory) << words;
    EXPECT_LE(memory, 5 * padded_bytes(source->size())) << words;
  }
}

TEST_P(Resources, ASteadyFrameOfTheFloatKernelsAllocatesNothing) {
  for (const char* const words : {"grey=pca resize=300x200 sample=hardware bc1",
                                  "rotate=90 crop=900x900 levels=auto exposure=1 equalise fit=500 "
                                  "median=1 gaussian=9 sharpen=1 convolve=emboss edges",
                                  "linear grey=pca shift=1,1 blur=9 pool=2 transpose"}) {
    const Settings settings = settings_of(words);
    backend->run(backend->plan(settings), {});
    const long before = allocations;
    backend->run(backend->plan(settings), {});
    EXPECT_EQ(allocations, before) << words;
  }
}

TEST_P(Resources, TheWorkerGivesTheResultAfterAnAbandonedRun) {
  Worker worker;
  worker.start(*backend, backend->plan(settings_of("blur=255 kernel=naive")), nullptr);
  worker.abandon();
  EXPECT_FALSE(worker.busy());

  const Settings settings = settings_of("blur=60 block=8x32");  // Several slices on a GPU.
  Pyramid pyramid;
  worker.start(*backend, backend->plan(settings), &pyramid);
  const auto outcome = worker.finish(std::chrono::minutes(1)).value_or(Worker::Outcome{});
  ASSERT_TRUE(outcome.report);
  const Image& naive = pyramid.own;
  EXPECT_TRUE(same_pixels(pyramid.level(1), exact_result(naive, settings_of("pool=2"))));
  EXPECT_TRUE(same_pixels(naive, exact_result(*source, settings)));
  EXPECT_TRUE(same_pixels(naive, backend->filter(settings.tuned())));
}

TEST_P(Resources, ACancelledRunGivesNoReport) {
  const std::stop_source stopped;
  stopped.request_stop();
  EXPECT_FALSE(
      backend->run(backend->plan(settings_of("blur=255 kernel=naive")), stopped.get_token()));
}

INSTANTIATE_TEST_SUITE_P(Every, Resources, testing::Values("cpu", "cuda"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace gridlens
