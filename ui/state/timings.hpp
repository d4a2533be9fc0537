#pragma once

#include <array>

#include <vector>
#include "gpu/core/backend.hpp"
#include "gpu/core/support/statistics.hpp"

namespace gridlens::ui {

/// The latest samples of a time, in milliseconds.
class History {
 public:
  static constexpr int kLength = 120;

  void add(float sample) { samples_[static_cast<std::size_t>(added_++ % kLength)] = sample; }
  [[nodiscard]] i64 added() const { return added_; }
  [[nodiscard]] int count() const { return static_cast<int>(std::min<i64>(added_, kLength)); }
  /// From the oldest, at 0.
  [[nodiscard]] float at(int index) const {
    return samples_[static_cast<std::size_t>((added_ - count() + index) % kLength)];
  }
  [[nodiscard]] Summary summary() const {
    auto sorted = samples_;
    return summarise(std::span(sorted).first(static_cast<std::size_t>(count())));
  }

 private:
  std::array<float, kLength> samples_{};
  i64 added_ = 0;
};

struct Timings {
  // Of the current settings only.
  std::vector<History> passes;
  History total;
  History display;

  History plot;  ///< The totals, across changes of settings.
  History frame;
  float copy_ms = 0;

  /// It has no samples until the pass has been timed.
  [[nodiscard]] History of_pass(std::size_t index) const {
    return index < passes.size() ? passes[index] : History{};
  }

  void restart() {
    passes.clear();
    total = display = {};
  }

  void add(const Report& report, float display_ms) {
    passes.resize(report.pass_ms.size());
    for (std::size_t i = 0; i < passes.size(); ++i) passes[i].add(report.pass_ms[i]);
    total.add(report.total_ms);
    plot.add(report.total_ms);
    display.add(display_ms);
  }
};

}  // namespace gridlens::ui
