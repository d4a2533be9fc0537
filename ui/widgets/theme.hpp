#pragma once

#include <imgui.h>

namespace gridlens::ui {

// The accent and the overlay colours are from Okabe and Ito's colour-blind-safe set.
inline constexpr ImU32 kAccent = IM_COL32(86, 180, 233, 255);
inline constexpr ImU32 kWarning = IM_COL32(230, 159, 0, 255);
inline constexpr ImU32 kHighlight = IM_COL32(240, 228, 66, 255);
inline constexpr ImU32 kGood = IM_COL32(0, 178, 130, 255);
inline constexpr ImU32 kOther = IM_COL32(204, 121, 167, 255);
inline constexpr ImU32 kPlain = IM_COL32(228, 230, 234, 255);
inline constexpr ImU32 kQuiet = IM_COL32(158, 163, 172, 255);
inline constexpr ImU32 kCanvas = IM_COL32(20, 21, 24, 255);
inline constexpr ImU32 kCard = IM_COL32(32, 34, 38, 235);

constexpr ImU32 with_alpha(ImU32 colour, ImU32 alpha) {
  return (colour & ~IM_COL32_A_MASK) | (alpha << IM_COL32_A_SHIFT);
}

/// From blue at 0, through yellow, to vermilion at 1.
ImU32 ramp(float position);

/// Loads the fonts and sets colours and sizes. It must not be called within a frame.
void apply_theme(float scale);

/// In the order in which they are loaded.
enum class Font : unsigned char { kText, kCode, kLarge };

/// Text is in another font while this lives.
struct FontScope {
  explicit FontScope(Font wanted);
  FontScope(const FontScope&) = delete;
  FontScope& operator=(const FontScope&) = delete;
  ~FontScope() { ImGui::PopFont(); }
};

/// Lengths are in font sizes, so that they follow the scale.
inline float em(float count) { return count * ImGui::GetFontSize(); }

}  // namespace gridlens::ui
