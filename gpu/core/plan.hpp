// From settings to passes. The launcher, the overlays and the benchmark all read the same plan,
// so the grid drawn is the grid launched.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "gpu/core/image.hpp"
#include "gpu/core/launch.hpp"
#include "gpu/core/settings.hpp"

namespace gridlens {

enum class Operation : u8 {
  kPoint,      ///< Channels and grey; with neither, a copy.
  kTranspose,  ///< A tuned one applies the point operation on the way.
  kBandSums,   ///< Column sums that give a wide blur a head start. Leaves the picture as it is.
  kRowSums,    ///< The first half of a separable blur. Leaves the picture as it is.
  kBlur,
  kPool,
};

/// How pixels are stored between passes. A grey picture is blurred as one channel, not three.
enum class Format : u8 { kRgba, kGrey, kGreyAlpha };

constexpr std::size_t bytes_per_pixel(Format format) {
  if (format == Format::kRgba) return 4;
  return format == Format::kGrey ? 1 : 2;
}

struct Pass {
  Operation operation = Operation::kPoint;
  Kernel kernel = Kernel::kTuned;
  Size in;
  Size out;
  Format in_format = Format::kRgba;
  Format out_format = Format::kRgba;
  bool opaque = true;

  PointOp point;
  int radius = 0;
  int cell = 1;
  bool transposes = false;
  Border border = Border::kShrink;
  Rounding rounding = Rounding::kNearest;

  Launch launch;

  /// The stages that it computes: "grey + transpose".
  [[nodiscard]] const char* name() const;
  /// The one that decides its kernel.
  [[nodiscard]] Stage stage() const;
  /// Whether it writes sums for the next pass, and no picture.
  [[nodiscard]] bool prepares() const {
    return operation == Operation::kBandSums || operation == Operation::kRowSums;
  }
  /// Of a teaching kernel's main loop.
  [[nodiscard]] i64 reads_per_thread() const {
    const i64 side = (2 * radius) + 1;
    return kernel == Kernel::kSeparable ? side : side * side * cell * cell;
  }
  bool operator==(const Pass&) const = default;
};

/// What the first half of a separable blur writes for each pixel.
constexpr std::size_t kRowSumBytes = 16;

struct PassMemory {
  const void* in = nullptr;
  void* out = nullptr;
  void* sums = nullptr;  ///< What a pass that prepares leaves for the next.
  u64 surface = 0;       ///< Where set, a tuned CUDA kernel writes it in place of `out`.
};

/// How the pixels under a pass's grid map to the pixels of the result.
struct Placement {
  bool transposed = false;
  int shrink = 1;
};

class Plan {
 public:
  static constexpr std::size_t kMaxPasses = 6;

  void add(const Pass& pass) { passes_.at(count_++) = pass; }
  [[nodiscard]] std::span<const Pass> passes() const { return {passes_.data(), count_}; }
  [[nodiscard]] ImageInfo source() const { return {passes_.front().in, passes_.front().opaque}; }
  [[nodiscard]] Size result_size() const { return passes().back().out; }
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
  std::array<Pass, kMaxPasses> passes_{};
  std::size_t count_ = 0;
};

/// The launches for a GPU: at least one. Throws a UsageError for a block or a radius that a
/// kernel cannot take.
Plan plan_for_gpu(const Settings& settings, const ImageInfo& image, const GpuModel& gpu);

/// The passes for the CPU, which has tuned kernels only and no launches.
Plan plan_for_cpu(const Settings& settings, const ImageInfo& image);

}  // namespace gridlens
