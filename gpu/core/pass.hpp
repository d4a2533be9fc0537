// One launch of a plan. Kernels and their launchers include this, and never the settings.
#pragma once

#include <array>
#include <string_view>

#include "gpu/core/geometry.hpp"
#include "gpu/core/launch.hpp"
#include "gpu/core/pixels/arithmetic.hpp"
#include "gpu/core/pixels/conversion.hpp"
#include "gpu/core/pixels/pixel_format.hpp"
#include "gpu/core/support/any_value.hpp"

namespace gridlens {

struct Filter;

/// A rung of a filter's ladder of kernels. Further teaching kernels have the numbers after kNaive.
enum class Kernel : u8 { kTuned, kNaive };

struct KernelSource {
  const char* function = "";
  const char* file = "";  ///< From the project's root.
  bool operator==(const KernelSource&) const = default;
};

/// The name of the user's kernel, and of its pass.
inline constexpr const char* kUserKernel = "filter";

/// The arguments of the one pass that runs the user's kernel.
struct UserArguments {
  int radius = 0;
  bool operator==(const UserArguments&) const = default;
};

/// Which of a back end's buffers holds a picture between passes. The last pass writes buffer 0.
using Slot = int;
constexpr Slot kSourceSlot = -1;
constexpr std::size_t kSlots = 4;

struct Pass {
  /// What it computes: "grey + transpose". No other pass of its plan has the name.
  [[nodiscard]] const char* name() const { return label.data(); }
  void rename(std::string_view name) {
    label = {};
    name.copy(label.data(), label.size() - 1);
  }
  [[nodiscard]] bool teaching() const { return kernel != Kernel::kTuned; }
  [[nodiscard]] bool runs_user_kernel() const { return arguments.holds<UserArguments>(); }
  /// Of a teaching kernel's main loop.
  [[nodiscard]] i64 reads_per_thread() const {
    return Size{(2 * reach.width) + 1, (2 * reach.height) + 1}.area() * cell * cell * coarsening;
  }

  // What the planner fills in.

  /// Null for the planner's own passes: a copy, a Conversion, and the end of a Region.
  const Filter* filter = nullptr;
  int step = -1;  ///< Counts the steps that are active. All the passes of one have the same.
  std::array<char, 64> label{};
  Kernel kernel = Kernel::kTuned;
  Size in;
  Size out;
  Format in_format = Format::kRgba;
  Format out_format = Format::kRgba;
  bool opaque = true;
  bool light = false;  ///< Whether it works in linear light, which it decodes from bytes.
  float gain = 1;      ///< See Weighting.
  Border border = Border::kShrink;
  Rounding rounding = Rounding::kNearest;
  PointOp point;            ///< What fusion has given it to apply to each pixel that it loads.
  bool transposes = false;  ///< Whether it swaps the axes, by itself or by fusion.
  Placement placement;      ///< Of its input in its output.
  Slot in_slot = kSourceSlot;
  Slot out_slot = 0;
  Slot held_slot =
      kSourceSlot;  ///< For the pass that ends a region: the pixels to keep outside it.

  // What the filter fills in.
  /// The filter whose folder has its tuned kernels, at first its own. Null for filters/common.
  const Filter* kernels = nullptr;

  AnyValue arguments;
  KernelSource source;
  Launch launch;
  bool prepares = false;       ///< It writes no picture, but sums or statistics for the next pass.
  bool gathers = false;        ///< Its grid lies on its output, and not on its input.
  bool textured = false;       ///< On a GPU it reads its input through the texture unit.
  bool measures = false;       ///< It leaves Statistics.
  std::size_t sums_bytes = 0;  ///< What it writes at PassMemory::sums.
  // Of a teaching kernel.
  Size reach;          ///< How far a thread reads to each side, along the picture's axes.
  int cell = 1;        ///< The side of the square that a thread reads, if it has one to itself.
  int coarsening = 1;  ///< The pixels that a thread takes one by one, a block's height apart.
  int tile_bytes = 0;  ///< The shared memory that it uses; under a cap, it asks for more.
  bool data_dependent = false;  ///< Its addresses, and so its time, depend on the pixels.
  bool featured = false;        ///< Of its step's passes, the chosen rung is about this one.

  bool operator==(const Pass&) const = default;
};

/// What a pass has found out about its input. Its filter knows what the numbers mean.
using Statistics = std::array<double, 7>;

/// Statistics, and after them room for a GPU's running sums, which a pass finds and leaves zero.
constexpr std::size_t kStatisticsBytes = 2048;

struct PassMemory {
  const void* in = nullptr;
  void* out = nullptr;
  void* sums = nullptr;  ///< What a pass that prepares leaves for the next; or a codec's blocks.
  void* statistics = nullptr;
  const void* held = nullptr;  ///< See Pass::held_slot.
  u64 surface = 0;             ///< Where set, a tuned CUDA kernel writes it in place of `out`.
  u64 texture = 0;             ///< On `in`, for a pass that is textured.
};

}  // namespace gridlens
