#pragma once

#include <boost/context/fiber.hpp>

#include "gpu/backends/sim/engine/pages.hpp"

namespace gridlens::sim {

/// Where a thread of the host's can be left, and be taken up again.
class Context {
 public:
  /// Returns when another has switched to this one.
  void switch_to(Context& next) {
    next.came_from_ = this;
    arrive(std::move(next.rest_).resume());
  }

 protected:
  void arrive(boost::context::fiber&& left) { came_from_->rest_ = std::move(left); }

  boost::context::fiber rest_;

 private:
  Context* came_from_ = nullptr;
};

/// A stack on which one CUDA thread after another runs, and on which it can wait for the others.
/// A kernel cannot be unwound, so none is ever destroyed: it is given back or, after a fault, left.
class Fiber : public Context {
 public:
  static constexpr std::size_t kStackBytes = 512 << 10;

  static Fiber& take();
  static void give_back(Fiber& fiber);

  [[nodiscard]] Extent stack() const { return stack_; }

  /// What it begins when it is switched to while idle. That returns where to go on.
  Context& (*work)() = nullptr;

 private:
  Fiber();

  Extent stack_;
};

}  // namespace gridlens::sim
