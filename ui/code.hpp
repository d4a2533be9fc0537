// CUDA source in colour.
#pragma once

#include <cfloat>
#include <string_view>

namespace gridlens::ui {

/// One numbered line, as an item of the current window. It wraps at `width`.
void code_line(int number, std::string_view line, float width = FLT_MAX);

}  // namespace gridlens::ui
