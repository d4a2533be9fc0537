// One launch of a plan. Kernels and their launchers include this, and never the settings.
#pragma once

#include <array>

#include "gpu/core/launch.hpp"
#include "gpu/core/pixels/conversion.hpp"
#include "gpu/core/pixels/pixel_format.hpp"
#include "gpu/core/stage.hpp"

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
inline constexpr const char* kUserKernel = "filter";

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

}  // namespace gridlens
