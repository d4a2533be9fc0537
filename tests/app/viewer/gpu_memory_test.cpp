// It takes nearly all of the GPU's memory for a moment, so nothing else should be using that.
#include <cuda_runtime_api.h>

#include "tests/support/viewing.hpp"

namespace gridlens {
namespace {

using testing::HasSubstr;

TEST_F(Viewing, APictureTooLargeForTheGpuGoesToTheCpuAndTheNextComesBack) {
  if (const std::string why = why_no_cuda(); !why.empty()) GTEST_SKIP() << why;
  constexpr Rgba kColour{10, 200, 30, 255};
  save_image(flat_image({16000, 12000}, kColour), folder / "large.ppm");
  const Viewer viewer(folder, plain + Words{"--blur", "2"});
  std::size_t free_bytes = 0;
  std::size_t all_bytes = 0;
  void* taken = nullptr;
  cudaMemGetInfo(&free_bytes, &all_bytes);
  ASSERT_EQ(cudaMalloc(&taken, free_bytes - (std::size_t{1000} << 20)), cudaSuccess);
  const std::unique_ptr<void, decltype(&cudaFree)> owner(taken, cudaFree);

  viewer.press({"Right"});
  const Json state = shows(viewer, "large.ppm");
  EXPECT_THAT(state["error"].get<std::string>(),
              HasSubstr("too large for the GPU's free memory. The CPU has taken over"));
  EXPECT_EQ(viewer.screenshot()(640, 300), kColour);
  viewer.press({"Left"});
  EXPECT_THAT(shows(viewer, "in.png")["path"].get<std::string>(), HasSubstr("CUDA on"));
  EXPECT_TRUE(same_pixels(on_screen(viewer, source.size()), filtered("blur=2")));
}

}  // namespace
}  // namespace gridlens
