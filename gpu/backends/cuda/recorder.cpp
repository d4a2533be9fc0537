#include <fmt/core.h>

#include <algorithm>

#include "gpu/backends/cuda/cuda_backend.hpp"
#include "gpu/core/device_lease.hpp"
#include "gpu/core/support/error.hpp"

namespace gridlens {

std::optional<Replay> record_launch(Backend& backend, const Settings& settings,
                                    std::string_view pass, const std::stop_token& stop) {
  auto& cuda = dynamic_cast<CudaBackend&>(backend);
  const Plan plan = cuda.plan(settings);
  const std::size_t index = plan.teaching_pass(pass);
  const Size grid = plan.passes()[index].launch.grid;
  if (grid.area() > kMaxRecordedBlocks) {
    throw UsageError(fmt::format(
        "this launch has {} blocks, and a recording holds at most {}: take larger blocks or a "
        "smaller picture",
        grid.area(), kMaxRecordedBlocks));
  }

  std::vector<BlockStamp> stamps(static_cast<std::size_t>(grid.area()));
  const std::size_t bytes = stamps.size() * sizeof(BlockStamp);
  const DeviceLease lease;
  DeviceBuffer on_device;
  on_device.reserve(bytes, cuda.stream());
  for (int run = 0; run < 2; ++run) {  // The first loads the kernel and wakes the GPU.
    if (!cuda.stamp(plan, index, static_cast<BlockStamp*>(on_device.data()), stop)) {
      return std::nullopt;
    }
  }
  check(cudaMemcpyAsync(stamps.data(), on_device.data(), bytes, cudaMemcpyDeviceToHost,
                        cuda.stream()),
        "recording the launch");
  check(cudaStreamSynchronize(cuda.stream()), "recording the launch");

  Replay replay{origin_of(cuda, settings, plan, pass), grid, cuda.device().model().sms, {}};
  const u64 first = std::ranges::min(stamps, {}, &BlockStamp::start).start;
  for (const auto& [start, end, sm] : stamps) {
    replay.blocks.push_back(
        {static_cast<i64>(start - first), static_cast<i64>(end - first), static_cast<int>(sm)});
    replay.sms = std::max(replay.sms, static_cast<int>(sm) + 1);  // The numbers may have gaps.
  }
  return replay;
}

}  // namespace gridlens
