#include "ui/panels/actions.hpp"

#include <algorithm>

#include "ui/filters/filter_view.hpp"
#include "ui/panels/panels.hpp"

namespace gridlens::ui {
namespace {

using enum Menu;

Action line(Menu menu) { return {menu, nullptr, nullptr, {}}; }

/// `Path` is the members that lead from the state to a switch.
template <auto... Path>
Action toggle(Menu menu, const char* title, const char* shortcut, Key key,
              const char* preference = nullptr) {
  return {menu,
          title,
          shortcut,
          key,
          [](State& s) { (s.*....*Path) = !(s.*....*Path); },
          [](const State& s) { return (s.*....*Path); },
          nullptr,
          preference};
}

template <class Command>
void send(State& state) {
  state.commands.push(Command{});
}

template <Shot Where>
void shoot(State& state) {
  state.commands.push(command::Screenshot{Where});
}

template <FileKind What>
void ask_to_save(State& state) {
  state.dialog.ask_to_save(What);
}

template <Comparison How>
Action comparison(const char* title, const char* shortcut, char letter) {
  return {kView,
          title,
          shortcut,
          {letter},
          [](State& s) { s.view.comparison = s.view.comparison == How ? Comparison::kOff : How; },
          [](const State& s) { return s.view.comparison == How; }};
}

void zoom_to(State& state, double zoom) {
  state.view.transform.zoom_about(state.view.transform.canvas.centre(), zoom);
}

/// Changes the filter's usual step, unless the region of its group forbids that.
template <class Change>
Action step_action(const Filter& filter, const char* title, const char* key, Change change) {
  return {
      kFilters, title, key, {static_cast<char>(std::tolower(*key))}, [&filter, change](State& s) {
        Steps steps = s.document.settings.steps;
        Step step = steps.get(filter);
        change(step);
        steps.put(step);
        s.take_steps(steps);
      }};
}

void add_filter_actions(std::vector<Action>& all, const Filter& filter) {
  for (const auto& [title, keys, key, run] : filter_view_of(filter).shortcuts) {
    all.push_back({kFilters, title, keys, key, run});
  }
  if (filter.key != nullptr) {
    all.push_back(
        step_action(filter, filter.title, filter.key, [](Step& step) { step.on = !step.on; }));
    all.back().checked = [&filter](const State& s) {
      return s.document.settings.steps.get(filter).on;
    };
  }
  for (const Option& option : filter.options) {
    if (!option.control) continue;
    const Control& control = *option.control;
    for (const Control::Nudge& nudge : control.nudges) {
      all.push_back(step_action(filter, nudge.title, nudge.key, [&control, &nudge](Step& step) {
        control.set(step, std::clamp(control.get(step) + nudge.by, control.range.least,
                                     control.range.most));
        step.on = true;
      }));
    }
  }
}

template <int By>
void step_picture(State& state) {
  go_to_picture(state, static_cast<i64>(state.view.folder.index) + By);
}

bool has_next(const State& state) {
  return state.view.folder.index + 1 < state.view.folder.paths.size();
}
bool has_previous(const State& state) { return state.view.folder.index > 0; }

/// By a quarter, or with 0 back to the monitor's.
template <int Steps>
void rescale(State& state) {
  const float quarters = std::round(state.results.scale * 4) + Steps;
  state.view.chosen_scale =
      Steps == 0 ? std::nullopt : std::optional(std::clamp(quarters / 4, kLeastScale, kMostScale));
  state.preferences.scale = state.view.chosen_scale;
}

/// The panels that fold away by themselves stay as they are.
void restore(State& state, const Settings& settings) {
  state.adopt(settings);
  state.frame.unfold = Unfold::kAlsoUsed;
}

template <int By>
void step_layer(State& state) {
  Layers& layers = state.view.layers;
  layers.seek((layers.wanted + By + layers.count) % layers.count);
}

bool has_layers(const State& state) { return state.view.layers.count > 1; }

void toggle_errors(State& state) {
  state.view.last_error_unit = state.view.look.errors.value_or(state.view.last_error_unit);
  state.view.look.errors =
      state.view.look.errors ? std::nullopt : std::optional(state.view.last_error_unit);
  if (state.view.look.errors && !state.view.full_screen) state.view.show(Tab::kNumbers);
}

/// A replay has the key while it is shown.
void play_or_pause(State& state) {
  if (state.results.schedule) {
    toggle_playing(state);
  } else {
    state.view.layers.playing = !state.view.layers.playing;
  }
}

/// A scene's kernel is agreed to by its own button only.
void run_kernel(State& state) {
  if (!state.results.lab.unagreed) state.commands.push(command::RunKernel{});
  if (state.results.lab.file.empty() || state.results.lab.unagreed) state.view.show(Tab::kLab);
}

/// What a lesson or the full screen has arranged is not the user's habit.
bool remembers(const State& state) {
  return state.view.lesson.deck.empty() && !state.view.full_screen;
}

template <Workspace Which>
Action workspace(const char* title, const char* shortcut, char letter) {
  return {kView,
          title,
          shortcut,
          {letter},
          [](State& s) { enter_workspace(s, Which); },
          [](const State& s) { return s.view.look.workspace() == Which; }};
}

void toggle_inspector(State& state) {
  enter_workspace(state, state.view.look.inspector ? Workspace::kAdjust : Workspace::kInspect);
}

/// Switched back to what is usual, the grid comes and goes by itself again.
void toggle_grid(State& state) {
  const bool wanted = !state.wants_grid();
  const bool usual = wanted == state.grid_is_usual();
  state.view.look.overlays.grid = usual ? std::nullopt : std::optional(wanted);
  if (wanted && !state.has_launch()) {
    state.notices.remark("No filter is on, so there is no grid to draw.");
  }
  if (!remembers(state)) return;
  state.preferences.switches["grid"] = wanted;
  if (usual) state.preferences.switches.erase("grid");
}

/// In a lesson, it first brings back the controls that are left out.
void toggle_controls(State& state) {
  state.view.controls = std::exchange(state.view.look.controls, {}) || !state.view.controls;
}

void open_add_menu(State& state) {
  state.view.look.controls.reset();
  state.view.controls = state.frame.opens_add_menu = true;
}

bool has_diagram(const State& state) { return state.view.look.workspace() == Workspace::kInspect; }
bool has_other_file(const State& state) { return !state.view.other_file.empty(); }

std::vector<Action> make_actions() {
  std::vector<Action> all{
      Action{kFile, "Open…", "Ctrl+O", ctrl('o'), [](State& s) { s.dialog.ask_to_open(); }},
      Action{kFile, "Compare with a file…", "Ctrl+B", ctrl('b'),
             [](State& s) { s.dialog.ask_to_open(Opening::kOtherFile); }},
      Action{kFile, "Reload", "Ctrl+R", ctrl('r'), send<command::Reload>},
      line(kFile),
      Action{kFile, "Next picture", "→", {Key::kForward}, step_picture<1>, nullptr, has_next},
      Action{kFile, "Previous picture", "←", {Key::kBack}, step_picture<-1>, nullptr, has_previous},
      Action{kFile,
             "First picture",
             "Home",
             {Key::kHome},
             [](State& s) { go_to_picture(s, 0); },
             nullptr,
             has_previous},
      Action{kFile,
             "Last picture",
             "End",
             {Key::kEnd},
             [](State& s) { go_to_picture(s, std::ssize(s.view.folder.paths)); },
             nullptr,
             has_next},
      toggle<&State::view, &ViewState::sorts_by_date>(kFile, "Sort by date", "J", {'j'},
                                                      "sort_by_date"),
      Action{kFile, "Next layer", ".", {'.'}, step_layer<1>, nullptr, has_layers},
      Action{kFile, "Previous layer", ",", {','}, step_layer<-1>, nullptr, has_layers},
      line(kFile),
      Action{kFile, "Save filtered picture…", "Ctrl+S", ctrl('s'), ask_to_save<FileKind::kPicture>},
      Action{kFile, "Save scene…", "Ctrl+E", ctrl('e'), ask_to_save<FileKind::kScene>},
      Action{kFile, "Save a screenshot", "S", {'s'}, shoot<Shot::kFile>},
      Action{kFile, "Save a figure…", "Ctrl+F", ctrl('f'), ask_to_save<FileKind::kFigure>},
      Action{kFile, "Save the diagram…", "Ctrl+D", ctrl('d'), ask_to_save<FileKind::kDiagram>,
             nullptr, has_diagram},
      line(kFile),
      Action{kFile, "Quit", "Ctrl+Q", ctrl('q'), send<command::Quit>},

      Action{kEdit, "Undo", "Ctrl+Z", ctrl('z'),
             [](State& s) { restore(s, s.document.undo.undo(s.document.settings)); }, nullptr,
             [](const State& s) { return s.document.undo.can_undo(); }},
      Action{kEdit, "Redo", "Ctrl+Y", ctrl('y'),
             [](State& s) { restore(s, s.document.undo.redo(s.document.settings)); }, nullptr,
             [](const State& s) { return s.document.undo.can_redo(); }},
      Action{kEdit,
             "Reset the settings",
             "R",
             {'r'},
             [](State& s) {
               restore(s, {});
               s.view.dismissed.reset();
             }},
      line(kEdit),
      Action{kEdit, "Copy filtered picture", "Ctrl+C", ctrl('c'), send<command::CopyResult>},
      Action{kEdit, "Copy a screenshot", "Ctrl+Shift+C", ctrl_shift('c'), shoot<Shot::kClipboard>},
      Action{kEdit, "Copy a figure", "Ctrl+Shift+F", ctrl_shift('f'), send<command::Figure>},
      Action{kEdit, "Copy the diagram", "Ctrl+Shift+D", ctrl_shift('d'),
             [](State& s) { s.commands.push(command::Figure{"", true}); }, nullptr, has_diagram},
      Action{kEdit, "Copy render command", "Ctrl+L", ctrl('l'), send<command::CopyCommandLine>},
      Action{kEdit, "Paste a picture", "Ctrl+V", ctrl('v'), send<command::Paste>},
      line(kEdit),
      Action{kEdit, "Larger text", "Ctrl +", ctrl('+'), rescale<1>},
      Action{kEdit, "Smaller text", "Ctrl −", ctrl('-'), rescale<-1>},
      Action{kEdit, "Monitor's text size", "Ctrl+0", ctrl('0'), rescale<0>,
             [](const State& s) { return !s.view.chosen_scale; }},

      workspace<Workspace::kAdjust>("Adjust", "F2", Key::kF2),
      workspace<Workspace::kInspect>("Inspect", "F3", Key::kF3),
      workspace<Workspace::kLab>("Lab", "F4", Key::kF4),
      line(kView),
      Action{kView, "Fit", "F", {'f'}, [](State& s) { s.view.transform.fitted = true; }},
      Action{kView, "100%", "1", {'1'}, [](State& s) { zoom_to(s, 1); }},
      Action{kView, "Zoom in", "+", {'+'}, [](State& s) { zoom_to(s, s.view.transform.zoom * 2); }},
      Action{
          kView, "Zoom out", "−", {'-'}, [](State& s) { zoom_to(s, s.view.transform.zoom / 2); }},
      toggle<&State::view, &ViewState::keep_view>(kView, "Keep zoom between pictures", "K", {'k'},
                                                  "keep_view"),
      line(kView),
      comparison<Comparison::kWipe>("Before and after: wipe", "W", 'w'),
      comparison<Comparison::kSides>("Before and after: side by side", "D", 'd'),
      Action{
          kView,
          "Difference from the other file",
          "X",
          {'x'},
          [](State& s) { s.view.shows_difference = !s.view.shows_difference && has_other_file(s); },
          [](const State& s) { return s.view.shows_difference; },
          has_other_file},
      toggle<&State::view, &ViewState::shows_facts>(kView, "The file's facts", "Ctrl+I", ctrl('i'),
                                                    "facts"),
      toggle<&State::view, &ViewState::shows_histogram>(kView, "Histogram", "H", {'h'},
                                                        "histogram"),
      Action{kView,
             "Error heat map",
             "E",
             {'e'},
             toggle_errors,
             [](const State& s) { return s.view.look.errors.has_value(); }},
      toggle<&State::view, &ViewState::shows_values>(kView, "Pixel values, when zoomed in", "V",
                                                     {'v'}, "pixel_values"),
      toggle<&State::view, &ViewState::look, &Look::overlays, &Overlays::timing>(
          kView, "Timing overlay", "M", {'m'}, "timing"),
      Action{kView, "Grid overlay", "G", {'g'}, toggle_grid, &State::wants_grid},
      line(kView),
      toggle<&State::view, &ViewState::strip>(kView, "Thumbnails", "N", {'n'}, "thumbnails"),
      Action{kView,
             "Inspector",
             "I",
             {'i'},
             toggle_inspector,
             [](const State& s) { return s.view.look.inspector; }},
      Action{kView,
             "Controls",
             "C",
             {'c'},
             toggle_controls,
             [](const State& s) { return s.view.controls; },
             nullptr,
             "controls"},
      Action{kView, "Full screen", "F11", {Key::kF11}, toggle_full_screen},
      toggle<&State::view, &ViewState::presenting>(kView, "Presenter mode", "F5", {Key::kF5}),

  };
  all.push_back({kFilters, "Add a filter…", "A", {'a'}, open_add_menu});
  for (const Filter* const filter : all_filters()) add_filter_actions(all, *filter);
  all.insert(
      all.end(),
      {
          toggle<&State::document, &Document::settings, &Settings::linear>(kFilters, "Linear light",
                                                                           "L", {'l'}),
          toggle<&State::view, &ViewState::keeps_rectangles>(kFilters, "Keep crops and regions",
                                                             "Ctrl+K", ctrl('k')),
          line(kFilters),
          Action{kFilters, "Run your kernel", "Ctrl+Enter", ctrl('\r'), run_kernel},

          toggle<&State::view, &ViewState::shows_keys>(kHelp, "Keys", "?", {'?'}),

          // These have their buttons beside what they act on.
          Action{kNone, "", "", {Key::kDown}, [](State& s) { s.view.lesson.revealed = true; }},
          Action{kNone, "", "", {Key::kUp}, [](State& s) { s.view.lesson.revealed = false; }},
          Action{kNone, "", "", {' '}, play_or_pause},
      });
  return all;
}

}  // namespace

std::span<const Action> actions() {
  static const std::vector<Action> kActions = make_actions();
  return kActions;
}

const Action* action_for(Key key) {
  const auto found = std::ranges::find(actions(), key, &Action::key);
  return found == actions().end() || found->run == nullptr ? nullptr : &*found;
}

void perform(const Action& action, State& state) {
  action.run(state);
  if (action.preference != nullptr && remembers(state)) {
    state.preferences.switches[action.preference] = action.checked(state);
  }
}

void enter_workspace(State& state, Workspace workspace) {
  state.view.enter(workspace);
  if (!remembers(state)) return;
  state.preferences.switches["inspector"] = workspace != Workspace::kAdjust;
  state.preferences.switches["lab"] = workspace == Workspace::kLab;
}

void apply_preferences(State& state) {
  if (state.preferences.find("inspector").value_or(false)) {
    state.view.enter(state.preferences.find("lab").value_or(false) ? Workspace::kLab
                                                                   : Workspace::kInspect);
  }
  state.view.look.overlays.grid = state.preferences.find("grid");
  for (const Action& action : actions()) {
    if (action.preference == nullptr) continue;
    if (state.preferences.find(action.preference) == !action.checked(state)) action.run(state);
  }
}

void toggle_full_screen(State& state) {
  state.view.full_screen = !state.view.full_screen;
  Surroundings& away = state.view.put_away;
  if (state.view.full_screen) away = {};
  std::swap(state.view.controls, away.controls);
  std::swap(state.view.look.inspector, away.inspector);
  std::swap(state.view.strip, away.strip);
  std::swap(state.view.look.overlays, away.overlays);
}

}  // namespace gridlens::ui
