#pragma once

#include <array>
#include <utility>
#include "gpu/core/pass.hpp"
#include "gpu/filters/common/stencil/launches.hpp"

namespace gridlens::filters::median {

constexpr int kMaxRadius = 5;
/// Up to here a median is found by a sorting network, and past it bit by bit.
constexpr int kMaxNetworkRadius = 2;

/// What a step holds. Its pass gets the same as its arguments.
struct Values {
  int radius = 1;

  bool operator==(const Values&) const = default;
};

// Of the GPU's kernel that goes bit by bit.
constexpr Size kBitwiseTile{128, 48};
constexpr Size kBitwiseHalo{8, kMaxRadius};

// Of the CPU's kernels.
constexpr int kNetworkRows = 4;
constexpr Strips strips_for(int radius) {
  return {radius, 512, radius <= kMaxNetworkRadius ? kNetworkRows : 1};
}

/// Between a float's bits and an integer that sorts as the float does, either way. A NaN is greater
/// than all else or, with its sign set, less.
GRIDLENS_SHARED constexpr int sort_key(int bits) { return bits ^ ((bits >> 31) & 0x7FFFFFFF); }

}  // namespace gridlens::filters::median
