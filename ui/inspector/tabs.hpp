// The inspector's tabs, and the pieces that they share. All need a picture on the screen.
#pragma once

#include "ui/panels/panels.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {

void draw_launch_tab(State& state);
void draw_warps_tab(State& state);
void draw_occupancy_tab(State& state);
void draw_memory_tab(State& state);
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

/// The studied step's time: as measured on the GPU or, with none, as recorded.
void draw_step_time(const State& state);

/// A button with a list of the built-in recordings whose names begin so.
void draw_builtin_choice(State& state, std::string_view prefix, float width);

/// A recording's caption and, if it is not of the launch on the screen, an offer to go there.
void draw_origin(State& state, const Origin& origin, const std::string& caption, bool current);

}  // namespace gridlens::ui
