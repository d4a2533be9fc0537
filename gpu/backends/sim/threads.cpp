#include "gpu/backends/sim/threads.hpp"

#include <boost/context/pooled_fixedsize_stack.hpp>
#include <list>

namespace gridlens::sim {
namespace {

namespace context = boost::context;

constexpr std::size_t kStackBytes = 32 << 10;

thread_local Fiber* running = nullptr;

context::pooled_fixedsize_stack stacks() {
  thread_local const context::pooled_fixedsize_stack pool(kStackBytes);
  return pool;
}

}  // namespace

Fiber::Fiber(std::function<void()> work)
    : own_(std::allocator_arg, stacks(), [this, work = std::move(work)](context::fiber&& caller) {
        caller_ = std::move(caller);
        work();
        return std::move(caller_);
      }) {}

bool Fiber::resume() {
  running = this;
  own_ = std::move(own_).resume();
  return static_cast<bool>(own_);
}

void Fiber::pause() {
  Fiber* const self = running;
  self->caller_ = std::move(self->caller_).resume();
}

void run_block(const ThreadFunction& kernel, const Launch& launch, Index block) {
  // A fiber takes one thread after another until one waits, so without barriers one does them all.
  std::list<Fiber> waiting;
  int next = 0;
  while (next < launch.block_threads()) {
    Fiber& fiber = waiting.emplace_back([&] {
      while (next < launch.block_threads()) kernel(thread_in(launch, block, next++));
    });
    if (!fiber.resume()) waiting.pop_back();
  }
  while (!waiting.empty()) waiting.remove_if([](Fiber& fiber) { return !fiber.resume(); });
}

}  // namespace gridlens::sim
