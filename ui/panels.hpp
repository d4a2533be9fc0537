// The interface. A frame calls handle_keys and draw_controls, brings the picture up to date with
// the settings, and calls draw_views.
#pragma once

#include <span>

#include "ui/state.hpp"
#include "ui/text.hpp"
#include "ui/texture.hpp"
#include "ui/window.hpp"

namespace gridlens::ui {

void handle_keys(State& state, std::span<const Key> keys);
void draw_controls(State& state);
void draw_views(State& state, const Texture& texture);

/// The whole frame, while the first picture is being opened.
void draw_splash();

/// Which back end and display path are in use, and why.
Text path_text(const State& state);

// The parts, each drawn into the current window.
void draw_menu(State& state);
void draw_filters(State& state);
void draw_kernel_controls(State& state);
void draw_canvas(State& state, const Texture& texture);
void draw_status(const State& state);
void draw_notices(State& state);

Text timing_headline(const State& state);
void draw_timing(const State& state);

Text grid_headline(const State& state);
/// The part of the picture's plane that fitting should show: a naive grid's overhang too.
Rect grid_extent(const State& state);
void draw_grid(const State& state);
void draw_launch(State& state);

}  // namespace gridlens::ui
