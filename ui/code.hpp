// CUDA source in colour.
#pragma once

#include <string_view>

namespace gridlens::ui {

/// One numbered line, as an item of the current window.
void code_line(int number, std::string_view line);

}  // namespace gridlens::ui
