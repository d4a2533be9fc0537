#include "gpu/core/device_lease.hpp"

#include <gmock/gmock.h>

#include <thread>

#include "gpu/analysis/sweep.hpp"
#include "gpu/backends/cpu/cpu.hpp"

namespace gridlens {
namespace {

TEST(DeviceLease, AMeasurementAndOtherWorkTakeTurnsInTheOrderOfAsking) {
  const auto backend = make_cpu_backend();
  backend->load(std::make_shared<const Image>(random_image({8, 8}, false, 1)));
  std::atomic<bool> timed = false;
  std::vector<int> order;
  std::vector<std::jthread> threads;
  const auto queue = [&](auto work) {
    const int before = DeviceLease::outstanding();
    threads.emplace_back(work);
    while (DeviceLease::outstanding() == before) std::this_thread::yield();
  };
  {
    const DeviceLease first;
    queue([&] { timed = time_plan(*backend, backend->plan({}), {}, {}).has_value(); });
    for (int i = 0; i < 3; ++i) {
      queue([&order, i] {
        const DeviceLease lease;
        order.push_back(i);
      });
    }
    EXPECT_FALSE(timed);
    EXPECT_THAT(order, testing::IsEmpty());
  }
  threads.clear();
  EXPECT_TRUE(timed);
  EXPECT_THAT(order, testing::ElementsAre(0, 1, 2));
  EXPECT_EQ(DeviceLease::outstanding(), 0);
}

}  // namespace
}  // namespace gridlens
