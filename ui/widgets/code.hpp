// CUDA source in colour.
#pragma once

#include <imgui.h>

#include <cfloat>
#include <string_view>

namespace gridlens::ui {

/// One numbered line, as an item of the current window. It wraps at `width`.
void code_line(int number, std::string_view line, float width = FLT_MAX);

/// Of the longest line, in the current font.
float width_of(std::string_view text);

/// One line, drawn at a place on the screen.
void code_text(ImVec2 at, std::string_view line);

}  // namespace gridlens::ui
