#pragma once

#include <boost/context/fiber.hpp>

#include "gpu/backends/sim/engine/pages.hpp"

namespace gridlens::sim {

/// A stack on which one CUDA thread after another runs, and on which it can wait for the others.
/// A kernel cannot be unwound, so none is ever destroyed: it is given back or, after a fault, left.
class Fiber {
 public:
  static constexpr std::size_t kStackBytes = 512 << 10;

  static Fiber& take();
  static void give_back(Fiber& fiber);

  /// It begins with the next `resume`.
  void assign(void (*work)(const void*), const void* argument) {
    work_ = work;
    argument_ = argument;
  }
  /// Returns when the work has ended or paused.
  void resume() { own_ = std::move(own_).resume(); }
  void pause() { caller_ = std::move(caller_).resume(); }

  [[nodiscard]] bool idle() const { return work_ == nullptr; }
  [[nodiscard]] Extent stack() const { return stack_; }

 private:
  Fiber();

  boost::context::fiber caller_, own_;
  Extent stack_;
  void (*work_)(const void*) = nullptr;
  const void* argument_ = nullptr;
};

}  // namespace gridlens::sim
