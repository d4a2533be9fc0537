// The built-in fonts, and the system's for the letters that those lack.
#pragma once

#include <string>
#include <string_view>

namespace gridlens::ui {

/// It must not be called within a frame.
void load_fonts(float scale);

/// Notes the letters of a text that is about to be drawn.
void need_letters(std::string_view text);
/// The large font is loaded only from then on, since that takes time.
void need_large_font();
/// Whether `load_fonts` would now add any.
bool fonts_lack_letters();

/// A file's name as it must be handed to Dear ImGui, which draws code points from left to right:
/// valid, with accents composed, and with Arabic and Hebrew joined and turned.
std::string legible(std::string_view name);

}  // namespace gridlens::ui
