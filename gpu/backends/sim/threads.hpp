// A CUDA thread on the CPU. One that has to wait for others does so on a fiber.
#pragma once

#include <boost/context/fiber.hpp>
#include <functional>

#include "gpu/analysis/trace.hpp"
#include "gpu/analysis/warps.hpp"
#include "gpu/core/plan.hpp"

namespace gridlens::sim {

/// Runs its work a piece at a time: `resume` returns when the work calls `pause`, or ends.
class Fiber {
 public:
  explicit Fiber(std::function<void()> work);
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  ~Fiber() = default;

  /// Returns whether there is more.
  bool resume();
  /// For the work of the fiber that is running on this thread.
  static void pause();

 private:
  boost::context::fiber caller_;
  boost::context::fiber own_;
};

struct Touch {
  Site site;
  i64 address = Access::kAbsent;
};

/// While this is set, a thread touches no memory and waits at no barrier. It writes each access
/// here, and pauses.
inline thread_local Touch* traced = nullptr;

/// A pass's kernel with its arguments, as a function that runs one thread.
using ThreadFunction = std::function<void(const Thread&)>;
ThreadFunction bind_kernel(const Pass& pass, const PassMemory& memory);

/// Runs a block's threads in turn, each up to the next barrier.
void run_block(const ThreadFunction& kernel, const Launch& launch, Index block);

}  // namespace gridlens::sim
