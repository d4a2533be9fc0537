#include "gpu/backends/sim/engine/fiber.hpp"

#include <alloca.h>

#include <atomic>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <mutex>
#include <vector>

namespace gridlens::sim {
namespace {

std::mutex spare_mutex;
std::vector<Fiber*> spare;

}  // namespace

Fiber::Fiber() {
  const auto body = [this](boost::context::fiber&& left) -> boost::context::fiber {
    arrive(std::move(left));
    // Stacks that all began at the same place in a page would share few lines of the cache.
    constexpr std::size_t kPage = 4096;
    static std::atomic<std::size_t> count = 0;
    const auto top = reinterpret_cast<std::uintptr_t>(alloca(1 + (count++ * 320 % kPage)));
    stack_ = {top + kPage - kStackBytes, kStackBytes - kPage};
    while (true) switch_to(work());
  };
  rest_ = {std::allocator_arg, boost::context::protected_fixedsize_stack(kStackBytes), body};
}

Fiber& Fiber::take() {
  const std::scoped_lock lock(spare_mutex);
  if (spare.empty()) return *new Fiber;
  Fiber* const fiber = spare.back();
  spare.pop_back();
  return *fiber;
}

void Fiber::give_back(Fiber& fiber) {
  const std::scoped_lock lock(spare_mutex);
  spare.push_back(&fiber);
}

}  // namespace gridlens::sim
