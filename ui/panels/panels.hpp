// The interface. A frame calls handle_keys and draw_controls, brings the picture up to date with
// the settings, and calls draw_views.
#pragma once

#include <boost/container/static_vector.hpp>
#include <span>

#include "ui/canvas/canvas_image.hpp"
#include "ui/state/state.hpp"
#include "ui/widgets/text.hpp"

namespace gridlens::ui {

void draw_controls(State& state);
void draw_views(State& state, CanvasImages& images);

/// The whole frame, while the first picture is being opened.
void draw_splash(float fraction);

std::string window_title(const State& state);

/// Which back end and display path are in use, and why.
Text path_text(const State& state);

// The parts, each drawn into the current window.
void draw_menu(State& state);
/// At a right click on the last item.
void draw_picture_menu(State& state);
/// At a right click in the current window.
void draw_diagram_menu(State& state);
void draw_facts(State& state);
void draw_steps(State& state);
void draw_add_menu(State& state);
void draw_precision_controls(State& state);
void draw_kernel_controls(State& state);
void draw_canvas(State& state, CanvasImages& images);
/// In its place: those of a whole program's chosen launch.
void draw_program_buffers(State& state);
/// All that lies on the panes: the grid, the pixels' values and the marks.
void draw_overlays(State& state, CanvasImages& images);

/// What is said of the picture on the screen, a line each. The label of a launch is first.
using Headlines = boost::container::static_vector<Text, 8>;
Headlines headlines_of(const State& state);
/// It takes clicks, and so comes before the picture.
void offer_launch_label(State& state);
void draw_headlines(State& state);
void draw_status(const State& state);
void draw_notices(State& state);
void draw_keys_sheet(State& state);

/// 0 if it is not shown.
float strip_height(const State& state);
void draw_strip(State& state);
/// Asks for the folder's picture at an index, or else the nearest.
void go_to_picture(State& state, i64 index);

/// The part of the canvas that the result's view has.
Rect result_canvas(const State& state);
void drag_wipe(State& state);
/// Sets the state's `before` and `after`.
void place_panes(State& state, bool original_ready);
void draw_comparison(const State& state);
/// How the result differs from the other file; empty if there is none.
Text difference_headline(const State& state);

void draw_histogram(State& state);
void draw_counts(const Histogram& histogram, const Rect& plot);
/// These return in how many pixels they have written. `deep` is the canvas image's picture, or
/// null.
int draw_values(const Pane& pane, CanvasImage& image, const Image* deep);
int draw_error_values(const Pane& pane, CanvasImage& heat_map, const Errors& errors);

/// Why the picture is not that of the user's kernel as it stands; empty if it is.
Text lab_headline(const State& state);

Text error_headline(const Errors& errors);
void mark_oddities(const Errors& errors, const Transform& view);
/// 0 if it is not shown.
float layer_bar_height(const State& state);
void draw_layer_bar(State& state);

/// Whether the window is too narrow for the inspector to stand beside the picture.
bool narrow_window();
/// Its width, in font sizes.
float inspector_ems(Tab tab);
/// The workspaces and, in Inspect, the tabs, as far as the menu bar has room.
void draw_workspace_bar(State& state);
void draw_inspector(State& state);

/// 0 if there is no lesson.
float lesson_height(const State& state, float width);
void draw_lesson(State& state);
void step_lesson(State& state, int by);

/// What the times are from: "NVIDIA H100", or "the CPU (2 threads, AVX2)".
Text timing_device(const State& state);
Text timing_headline(const State& state);
void draw_timing(const State& state);
/// The latest runs as bars from zero, the newest at the right.
void draw_plot(const History& history);

Text grid_headline(const State& state);
/// The part of the picture's plane that fitting should show: a teaching grid's overhang too.
Rect grid_extent(const State& state);
void draw_grid(const State& state);
void draw_grid_legend(const State& state);

/// What the thread under the pointer computes, in lines; empty if there is none to tell of.
using ThreadStory = boost::container::static_vector<Text, 8>;
ThreadStory thread_story(const State& state);
/// On the picture, unless the story has a drawer under it.
void draw_thread_card(const State& state);
/// 0 if it is not shown.
float thread_drawer_height(const State& state);
void draw_thread_drawer(const State& state);

/// 0 if it is not shown.
float latency_sketch_height(const State& state);
void draw_latency_sketch(const State& state);

/// The blocks that the schedule has not begun, is running and has finished, on the picture.
void draw_progress(const State& state);
void draw_timeline(State& state);
void toggle_playing(State& state);

}  // namespace gridlens::ui
