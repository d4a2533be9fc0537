// The inspector's tabs, and the pieces that they share. All need a picture on the screen.
#pragma once

#include "ui/panels/panels.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {

void draw_launch_tab(State& state);
void draw_warps_tab(State& state);
void draw_occupancy_tab(State& state);
void draw_memory_tab(State& state);
void draw_barriers_tab(State& state);
void draw_roofline_tab(State& state);
void draw_source_tab(State& state);
void draw_sweep_tab(State& state);
void draw_replay_tab(State& state);
void draw_compare_tab(State& state);
void draw_numbers_tab(State& state);
void draw_errors(State& state);
void draw_error_figures(const State& state, const Errors& errors);

// Each tab's diagram, without its controls. They return whether there is one now.
bool draw_launch_diagram(State& state);
bool draw_warps_diagram(State& state);
bool draw_occupancy_diagram(State& state);
bool draw_memory_diagram(State& state);
bool draw_barriers_diagram(State& state);
bool draw_roofline_diagram(State& state);
bool draw_source_diagram(State& state);
bool draw_sweep_diagram(State& state);
bool draw_replay_diagram(State& state);
bool draw_compare_diagram(State& state);
bool draw_numbers_diagram(State& state);
/// That of the tab that is shown.
bool draw_diagram(State& state);

void draw_lab_tab(State& state);
void draw_editor(State& state, float height);
void draw_lab_findings(State& state);
void draw_binding(State& state);
/// A kernel's array beside the right one.
void draw_arrays(const ArrayPair& arrays);
void draw_program_findings(State& state);
/// A click on it goes to its line.
void draw_diagnostic(State& state, const Diagnostic& found);
/// The line that wastes the most, if any wastes much.
void draw_worst_line(State& state, const Traffic& traffic);
/// Each line's sectors and bank conflicts in a whole launch.
void draw_traffic_by_line(const Traffic& traffic);
/// A field that takes its text up on Enter, or when it is left. Returns whether it has.
bool text_field(State& state, const char* name, std::string& text, const char* hint);
/// Offers to copy the studied pass's teaching kernel into the Lab.
void draw_open_in_lab(State& state);

/// Whether a filter is on. If none is, it says so.
bool require_launch(const State& state);
/// Nothing where there is one pass.
void draw_pass_choice(State& state);

/// Whether the studied pass has a teaching kernel. If not, it says `why` one is needed, and offers
/// it.
bool require_teaching_kernel(State& state, const char* why);

/// As require_teaching_kernel, for a tab that the simulator fills. It also says why the user's
/// kernel cannot be traced.
bool require_trace(State& state);
/// The source of a pass with a teaching kernel, or with the user's.
std::string_view source_of(const State& state, const Pass& pass);
/// The block that is traced, and perhaps its warp.
void draw_warp_choice(State& state, bool with_warp);

/// Of the studied pass, and those that are timed with it: as measured on the GPU or, with none, as
/// recorded.
void draw_step_time(const State& state);
/// Of the studied pass alone, on a picture of this size.
std::optional<float> pass_ms(const State& state);

/// A row for each stage of a block, with lines from what is read to what is written. Returns the
/// stage that is clicked. Only so many elements of each array are drawn, or with 0 all.
std::optional<int> draw_flows(const BlockStages& block, int stage, int elements);
/// What an array holds at the end of a stage.
void draw_cells(const StageArray& array, const Stage& stage, int elements, bool as_tile);

/// A button with a list of the built-in recordings whose names begin so.
void draw_builtin_choice(State& state, std::string_view prefix, float width);

/// A recording's caption and, if it is not of the launch on the screen, an offer to go there.
void draw_origin(State& state, const Origin& origin, const std::string& caption, bool current);

}  // namespace gridlens::ui
