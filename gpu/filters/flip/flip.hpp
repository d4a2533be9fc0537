#pragma once

#include "gpu/core/pass.hpp"

namespace gridlens::filters::flip {

enum class Axis : u8 { kHorizontal, kVertical };

/// What a step holds. Its teaching kernel gets the same as its arguments.
struct Values {
  Axis axis = Axis::kHorizontal;
  bool operator==(const Values&) const = default;
};

inline bool is_horizontal(const Pass& pass) {
  return pass.arguments.as<Values>().axis == Axis::kHorizontal;
}

}  // namespace gridlens::filters::flip
