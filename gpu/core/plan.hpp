// From settings to passes. The launcher, the overlays and the benchmark all read the same plan,
// so the grid drawn is the grid launched.
#pragma once

#include <array>
#include <span>
#include <string_view>

#include "gpu/core/conversion.hpp"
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
  kOwn,      ///< The user's kernel, in place of all others.
  kConvert,  ///< To another storage, or another exposure.
  kMoments,  ///< Finds the principal axis. Leaves the picture as it is.
  kSample,
  kBc1,
};

/// The name of the user's kernel, and of its pass.
inline constexpr const char* kOwnKernel = "filter";

/// What passes are called, beside the stages' names.
inline constexpr std::array kPassNames{"row sums", "band sums", "copy",   "moments",
                                       "sample",   "bc1",       "decode", "encode",
                                       "to f16",   "to f32",    "to u8",  "exposure"};

struct Pass {
  Operation operation = Operation::kPoint;
  Kernel kernel = Kernel::kTuned;
  Size in;
  Size out;
  Format in_format = Format::kRgba;
  Format out_format = Format::kRgba;
  bool opaque = true;
  float gain = 1;  ///< See Weighting.

  Conversion conversion;
  Sampler sampler = Sampler::kLinear;
  std::array<double, 2> shift{};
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
    return operation == Operation::kBandSums || operation == Operation::kRowSums ||
           operation == Operation::kMoments;
  }
  /// Whether its kernel is one that works on floats, whatever the storage, or is BC1's. The others
  /// are made for bytes.
  [[nodiscard]] bool general() const {
    return operation >= Operation::kConvert || is_float(in_format) || point.principal;
  }
  /// Whether its grid lies on its output, and not on its input.
  [[nodiscard]] bool gathers() const {
    return operation == Operation::kSample ||
           (operation == Operation::kPool && (kernel != Kernel::kTuned || general()));
  }
  /// Whether a GPU's texture unit does its sampling. That cannot weight colour by alpha.
  [[nodiscard]] bool textured() const {
    constexpr int kMostRows = 65000;
    return operation == Operation::kSample && sampler == Sampler::kHardware && opaque &&
           in.height <= kMostRows;
  }
  /// What it needs at PassMemory::sums.
  [[nodiscard]] std::size_t sums_bytes() const;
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
  void* sums = nullptr;  ///< What a pass that prepares leaves for the next; or BC1's blocks.
  u64 surface = 0;       ///< Where set, a tuned CUDA kernel writes it in place of `out`.
  u64 texture = 0;       ///< On `in`, for a pass that is textured.
  void* axis = nullptr;  ///< Where CUDA's moments are summed, and their axis is left.
};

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
