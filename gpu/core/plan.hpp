// From settings to passes. The launcher, the overlays and the benchmark all read the same plan,
// so the grid drawn is the grid launched.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "gpu/core/pass.hpp"
#include "gpu/core/pixels/image.hpp"
#include "gpu/core/settings.hpp"

namespace gridlens {

/// How the pixels under a pass's grid map to the pixels of the result.
struct Placement {
  bool transposed = false;
  // Along the result's axes, a place is then moved by the shift and divided by the shrink.
  std::array<double, 2> shift{};
  std::array<double, 2> shrink{1, 1};
};

class Plan {
 public:
  static constexpr std::size_t kMaxPasses = 12;

  Plan() = default;
  explicit Plan(const ImageInfo& source) : source_(source) {}

  void add(const Pass& pass) { passes_.at(count_++) = pass; }
  [[nodiscard]] std::span<const Pass> passes() const { return {passes_.data(), count_}; }
  [[nodiscard]] ImageInfo source() const { return source_; }
  [[nodiscard]] Size result_size() const { return passes().back().out; }
  /// Whether the first pass reads the source's floats, or its bytes.
  [[nodiscard]] Format source_format() const { return passes_.front().in_format; }
  /// What the last pass, which always writes bytes, reads.
  [[nodiscard]] Samples result_samples() const;
  /// From floats to floats, where the source has them: without the last pass's rounding to bytes.
  [[nodiscard]] Plan unrounded() const;
  /// The source read once and the result written once.
  [[nodiscard]] double gigabytes() const;
  [[nodiscard]] bool has(Operation operation) const {
    return std::ranges::count(passes(), operation, &Pass::operation) > 0;
  }
  [[nodiscard]] Placement placement(std::size_t index) const;
  /// The index of the pass of that name or, failing that, of the one with the most to show.
  [[nodiscard]] std::size_t main_pass(std::string_view name) const;
  /// Likewise, but it throws a UsageError for a name that is not that of a teaching kernel's pass.
  [[nodiscard]] std::size_t teaching_pass(std::string_view name) const;
  [[nodiscard]] bool all_tuned() const;
  /// Whether a pass runs so long that it is cut into several launches.
  [[nodiscard]] bool sliced() const;
  bool operator==(const Plan&) const = default;

 private:
  ImageInfo source_;
  std::array<Pass, kMaxPasses> passes_{};
  std::size_t count_ = 0;
};

/// The launches for a GPU: at least one. Throws a UsageError for a block or a radius that a
/// kernel cannot take.
Plan plan_for_gpu(const Settings& settings, const ImageInfo& image, const GpuModel& gpu);

/// The passes for the CPU, which has tuned kernels only and no launches.
Plan plan_for_cpu(const Settings& settings, const ImageInfo& image);

}  // namespace gridlens
