// From settings to passes. The launcher, the overlays and the benchmark all read the same plan,
// so the grid drawn is the grid launched.
#pragma once

#include <boost/container/small_vector.hpp>
#include <span>

#include "gpu/core/pixels/image.hpp"
#include "gpu/core/settings.hpp"

namespace gridlens {

struct UserGrid;

// NOLINTNEXTLINE(bugprone-exception-escape): moving a small_vector never allocates.
class Plan {
 public:
  /// More than the longest list of steps makes.
  static constexpr std::size_t kMaxPasses = 1024;
  using Passes = boost::container::small_vector<Pass, 16>;

  Plan() = default;
  Plan(const ImageInfo& source, std::span<const Pass> passes)
      : source_(source), passes_(passes.begin(), passes.end()) {}

  [[nodiscard]] std::span<const Pass> passes() const { return {passes_.data(), passes_.size()}; }
  [[nodiscard]] ImageInfo source() const { return source_; }
  [[nodiscard]] Size result_size() const { return passes_.back().out; }
  /// Whether the first pass reads the source's floats, or its bytes.
  [[nodiscard]] Format source_format() const {
    return passes_.empty() ? Format::kRgba : passes_.front().in_format;
  }
  /// What the last pass, which always writes bytes, reads.
  [[nodiscard]] Samples result_samples() const;
  /// From floats to floats, where the source has them: without the last pass's rounding to bytes.
  [[nodiscard]] Plan unrounded() const;
  /// The source read once and the result written once.
  [[nodiscard]] double gigabytes() const;
  /// What the last pass leaves in the sums: a codec's blocks, or nothing.
  [[nodiscard]] std::size_t block_bytes() const;

  /// How the pixels under a pass's grid map to the pixels of the result.
  [[nodiscard]] Placement placement(std::size_t index) const;

  /// The index of the pass of that name or, failing that, of the one with the most to show.
  [[nodiscard]] std::size_t main_pass(std::string_view name) const;
  /// The main pass, if it has a teaching kernel and any name that is given. Else it throws a
  /// UsageError.
  [[nodiscard]] std::size_t teaching_pass(std::string_view name) const;
  /// The main pass, if it is featured.
  [[nodiscard]] std::optional<std::size_t> featured_pass() const;
  /// A step's passes are timed together, unless one of them is featured.
  [[nodiscard]] bool timed_together(std::size_t one, std::size_t other) const;
  [[nodiscard]] bool all_tuned() const;
  /// Whether a pass runs so long that it is cut into several launches.
  [[nodiscard]] bool sliced() const;
  bool operator==(const Plan&) const = default;

 private:
  ImageInfo source_;
  Passes passes_;
};

/// The launches for a GPU: at least one. Throws a UsageError for a block or a value that a kernel
/// cannot take, or a region that a group cannot have. The tuned passes of a `simulated` plan are
/// the CPU's.
Plan plan_for_gpu(const Settings& settings, const ImageInfo& image, const GpuModel& gpu,
                  bool simulated = false);

/// The one pass of a user's kernel. With `settings.own`, plan_for_gpu gives that of the usual grid.
Plan plan_for_user_kernel(const Settings& settings, const ImageInfo& image, const UserGrid& grid);

/// The passes for the CPU, which has tuned kernels only and no launches.
Plan plan_for_cpu(const Settings& settings, const ImageInfo& image);

/// Throws a UsageError unless some plan could have a pass of this name.
void check_pass_name(std::string_view name);

}  // namespace gridlens
