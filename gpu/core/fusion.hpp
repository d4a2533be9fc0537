#pragma once

#include <boost/container/small_vector.hpp>
#include <boost/container/static_vector.hpp>

#include "gpu/core/steps.hpp"

namespace gridlens {

/// A step on its way to being passes, with what fusion has added to it.
struct Operation {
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
  boost::container::static_vector<const char*, 4> names{};
};

using Operations = boost::container::small_vector<Operation, 16>;

/// Joins tuned neighbours into fewer operations that give the same bytes. A step that needs no
/// neighbouring pixels rides on the next kernel that can apply it as it loads, and a transpose
/// moves back to a kernel that can take it. Nothing crosses the edge of a region.
void fuse(Operations& operations);

}  // namespace gridlens
