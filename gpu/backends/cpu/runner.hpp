#pragma once

#include <functional>

#include <stop_token>
#include "gpu/core/backend.hpp"

namespace gridlens {

/// Runs plans in host memory, which it keeps from run to run.
class Runner {
 public:
  /// Does a pass that has a teaching kernel.
  using Teacher = std::function<void(const Pass&, const PassMemory&)>;

  /// Nothing if a stop is requested before it ends. A plan that ends in floats gives `result` only
  /// those.
  std::optional<Report> run(const Plan& plan, const Image& source, Image& result,
                            const std::stop_token& stop = {}, const Teacher& teacher = {});
  Product produce(const Plan& plan, const Image& source, const Teacher& teacher = {});

  /// As `produce`, but it frees each picture as soon as it has been read for the last time.
  static Product consume(const Plan& plan, Image source);

  [[nodiscard]] std::size_t memory_bytes() const;

 private:
  void run_tuned(const Pass& pass, const PassMemory& memory);

  std::array<HostBuffer, kSlots> slots_;
  HostBuffer sums_;
  HostBuffer scratch_;
  const void* last_input_ = nullptr;
  std::function<void(std::size_t)> after_pass_;
  Statistics statistics_{};
};

/// A plain copy of the bytes or the floats, on every thread.
void copy_pixels(const Image& from, Image& to, Format format);

}  // namespace gridlens
