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

Fiber::Fiber()
    : own_(std::allocator_arg, boost::context::protected_fixedsize_stack(kStackBytes),
           [this](boost::context::fiber&& caller) -> boost::context::fiber {
             caller_ = std::move(caller);
             const auto top = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
             stack_ = {top - kStackBytes, kStackBytes};
             // Stacks that all began at the same place in a page would share few lines of the
             // cache.
             static std::atomic<std::size_t> count = 0;
             void* const volatile skew = alloca(1 + (count++ * 320 % 4096));
             static_cast<void>(skew);
             while (true) {
               work_(argument_);
               work_ = nullptr;
               pause();
             }
           }) {}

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
