#pragma once

#include "ui/state/state.hpp"

namespace gridlens::ui {

/// The block that the Numbers tab shows, if it has one.
std::optional<Index> pointed_block(const State& state);

}  // namespace gridlens::ui
