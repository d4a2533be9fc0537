#pragma once

#include <boost/container/small_vector.hpp>
#include <boost/container/static_vector.hpp>

#include "gpu/core/steps.hpp"

namespace gridlens {

/// A step on its way to being passes, with what fusion has added to it.
struct Operation {
  static constexpr std::size_t kMostSteps = 6;

  [[nodiscard]] bool tuned() const { return kernel == Kernel::kTuned; }

  const Step* step = nullptr;  ///< Null for the end of a region.
  const Group* group = nullptr;
  int number = -1;  ///< See Pass::step.
  Kernel kernel = Kernel::kTuned;
  bool opaque = true;
  bool begins_region = false;
  Fusion fusion{};

  PointOp point{};
  bool transposes = false;
  bool writes_one_channel = false;
  /// The names of the filters that it computes, in their order.
  boost::container::static_vector<const char*, kMostSteps> names{};
  // Of a Remap.
  boost::container::static_vector<const Step*, kMostSteps>
      followers{};  ///< Later steps that it does too.
  boost::container::static_vector<Curve, Remap::kMostCurves> curves{};
};

using Operations = boost::container::small_vector<Operation, 16>;

/// Joins tuned neighbours into fewer operations that give the same bytes. A step that needs no
/// neighbouring pixels rides on the next kernel that can apply it as it loads, and a transpose
/// moves back to a kernel that can take it. Moves and curves join into one Remap. Nothing crosses
/// the edge of a region.
void fuse(Operations& operations, bool floats);

}  // namespace gridlens
