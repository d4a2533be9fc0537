// The small pieces that panels are made of. Text is always drawn as it is, never as a format.
#pragma once

#include <span>

#include "ui/state/state.hpp"
#include "ui/widgets/text.hpp"
#include "ui/widgets/theme.hpp"

namespace gridlens::ui {

inline ImVec2 to_vec(Point point) {
  return {static_cast<float>(point.x), static_cast<float>(point.y)};
}
inline Point to_point(ImVec2 vec) { return {vec.x, vec.y}; }

void heading(const char* title);
/// As much of a text as one call may draw: Dear ImGui numbers its vertices in 16 bits.
std::string_view drawable_piece(std::string_view text);
void coloured(ImU32 colour, const char* text);
/// Wrapped at the panel's edge.
void paragraph(ImU32 colour, const char* text);
/// Cut with an ellipsis if it is wider than `width`, and then whole in a tooltip.
void elided(const char* text, float width, ImU32 colour);

/// The text as it would be cut.
Text shortened(const char* text, float width);
/// A path that is too long loses its first folders.
void path_line(std::string_view path, float width, ImU32 colour);

/// A modal window in the middle, as large as is asked for or fits. With `open`, it has a close
/// button.
bool begin_dialog(const char* title, ImVec2 size, bool* open = nullptr);
/// A child window with a border.
void begin_box(const char* name, ImVec2 size);

/// While this lives, the current window draws only in a part of the screen.
struct ClipTo {
  explicit ClipTo(const Rect& rect) {
    ImGui::PushClipRect(to_vec({rect.left, rect.top}), to_vec({rect.right, rect.bottom}), false);
  }
  ClipTo(const ClipTo&) = delete;
  ClipTo& operator=(const ClipTo&) = delete;
  ~ClipTo() { ImGui::PopClipRect(); }
};

/// A tooltip for the last item.
void explain(const char* text);
/// Notes where the last item is.
void mark(State& state, const char* name);

/// A line of a list of figures: the name at the left, the value at the right.
void fact(const char* name, const char* value, const char* meaning);

/// A line of a table: the name at the left, and two values in columns.
void columns(const char* name, const char* first, const char* second, const char* meaning,
             ImU32 colour = kPlain);

/// A swatch and what it stands for, on the same line as the last item if that is one and has room.
void legend(ImU32 colour, const char* meaning, bool follows = true);

/// Takes up the rest of the line at this height, and returns the corner to draw from.
ImVec2 drawing_area(float height);
void centred_text(ImVec2 centre, ImU32 colour, const char* text);

/// A name in the column left of a control. The control that follows fills the line, less `spare`.
void label(const char* name, float spare = 0);

/// A button that stays lit while it is the choice.
bool choice_button(const char* title, bool chosen, float width);
/// Marked by its title. Returns whether it was pressed.
bool button(State& state, const char* title, float width, const char* help, bool enabled = true);
/// Puts the next item, of this width, at the right end of the last one's line.
void continue_at_right(float width);
/// The width at which so many buttons fill the line.
float share_of_line(int count);

/// Fields for typing a number. They return true, with the value changed, once it is committed and
/// valid; an invalid one becomes an error notice.
bool integer_field(State& state, const char* name, int& value, int least, int most);
template <class Real>
bool decimal_field(State& state, const char* name, Real& value, Real least, Real most);
/// A number of either sign, in a table.
bool cell_field(State& state, const char* name, double& value, double most, float width);
/// Two fields, which are named "NAME width" and "NAME height".
bool size_fields(State& state, const char* name, Size& size, int least, int most, const char* help);
float field_width();

/// A checkbox. Returns whether it was clicked.
bool switch_control(State& state, const char* title, const char* name, bool& on, const char* help);

/// Black or white, to be read on a pixel that lies over the checkerboard.
ImU32 ink_on(Rgba pixel);

/// From 1 to `most`, with words on it.
bool worded_slider(const char* id, int& value, int most, const char* words);

/// It is marked by `name` while it is closed, and its entries by theirs while it is open.
bool combo(State& state, const char* name, std::size_t& index, std::span<const char* const> entries,
           const char* help);

template <class Enum>
bool combo(State& state, const char* name, Enum& value, std::span<const char* const> entries,
           const char* help) {
  auto index = static_cast<std::size_t>(value);
  const bool changed = combo(state, name, index, entries, help);
  value = static_cast<Enum>(index);
  return changed;
}

}  // namespace gridlens::ui
