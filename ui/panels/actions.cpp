#include "ui/panels/actions.hpp"

#include <imgui.h>
#include <imgui_internal.h>

#include <algorithm>

#include "ui/panels/panels.hpp"

namespace gridlens::ui {
namespace {

using enum Menu;

constexpr Key ctrl(char letter) { return {.letter = letter, .control = true}; }
constexpr Key ctrl_shift(char letter) { return {.letter = letter, .control = true, .shift = true}; }
Action line(Menu menu) { return {menu, nullptr, nullptr, {}}; }

/// `Path` is the members that lead from the state to a switch.
template <auto... Path>
Action toggle(Menu menu, const char* title, const char* shortcut, char letter,
              const char* preference = nullptr) {
  return {menu,
          title,
          shortcut,
          {letter},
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
  if (filter.key != nullptr) {
    all.push_back(
        step_action(filter, filter.title, filter.key, [](Step& step) { step.on = !step.on; }));
    all.back().checked = [&filter](const State& s) {
      return s.document.settings.steps.get(filter).on;
    };
  }
  for (const Option& option : filter.options) {
    if (!option.control) continue;
    for (const Control::Nudge& nudge : option.control->nudges) {
      all.push_back(step_action(
          filter, nudge.title, nudge.key, [&control = *option.control, &nudge](Step& step) {
            control.set(step,
                        std::clamp(control.get(step) + nudge.by, control.least, control.most));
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

std::vector<Action> make_actions() {
  std::vector<Action> all{
      Action{kFile, "Open…", "Ctrl+O", ctrl('o'), [](State& s) { s.dialog.ask_to_open(); }},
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
      Action{kFile, "Next layer", ".", {'.'}, step_layer<1>, nullptr, has_layers},
      Action{kFile, "Previous layer", ",", {','}, step_layer<-1>, nullptr, has_layers},
      line(kFile),
      Action{kFile, "Save filtered picture…", "Ctrl+S", ctrl('s'), ask_to_save<FileKind::kPicture>},
      Action{kFile, "Save scene…", "Ctrl+E", ctrl('e'), ask_to_save<FileKind::kScene>},
      Action{kFile, "Save a screenshot", "S", {'s'}, shoot<Shot::kFile>},
      line(kFile),
      Action{kFile, "Quit", "Ctrl+Q", ctrl('q'), send<command::Quit>},

      Action{kEdit, "Undo", "Ctrl+Z", ctrl('z'),
             [](State& s) { restore(s, s.document.undo.undo(s.document.settings)); }, nullptr,
             [](const State& s) { return s.document.undo.can_undo(); }},
      Action{kEdit, "Redo", "Ctrl+Y", ctrl('y'),
             [](State& s) { restore(s, s.document.undo.redo(s.document.settings)); }, nullptr,
             [](const State& s) { return s.document.undo.can_redo(); }},
      Action{kEdit, "Reset the settings", "R", {'r'}, [](State& s) { restore(s, {}); }},
      line(kEdit),
      Action{kEdit, "Copy filtered picture", "Ctrl+C", ctrl('c'), send<command::CopyResult>},
      Action{kEdit, "Copy a screenshot", "Ctrl+Shift+C", ctrl_shift('c'), shoot<Shot::kClipboard>},
      Action{kEdit, "Copy render command", "Ctrl+L", ctrl('l'), send<command::CopyCommandLine>},
      Action{kEdit, "Paste a picture", "Ctrl+V", ctrl('v'), send<command::Paste>},
      line(kEdit),
      Action{kEdit, "Larger text", "Ctrl +", ctrl('+'), rescale<1>},
      Action{kEdit, "Smaller text", "Ctrl −", ctrl('-'), rescale<-1>},
      Action{kEdit, "Monitor's text size", "Ctrl+0", ctrl('0'), rescale<0>,
             [](const State& s) { return !s.view.chosen_scale; }},

      Action{kView, "Fit", "F", {'f'}, [](State& s) { s.view.transform.fitted = true; }},
      Action{kView, "100%", "1", {'1'}, [](State& s) { zoom_to(s, 1); }},
      Action{kView, "Zoom in", "+", {'+'}, [](State& s) { zoom_to(s, s.view.transform.zoom * 2); }},
      Action{
          kView, "Zoom out", "−", {'-'}, [](State& s) { zoom_to(s, s.view.transform.zoom / 2); }},
      toggle<&State::view, &ViewState::keep_view>(kView, "Keep zoom between pictures", "K", 'k',
                                                  "keep_view"),
      line(kView),
      comparison<Comparison::kWipe>("Before and after: wipe", "W", 'w'),
      comparison<Comparison::kSides>("Before and after: side by side", "D", 'd'),
      toggle<&State::view, &ViewState::shows_histogram>(kView, "Histogram", "H", 'h', "histogram"),
      Action{kView,
             "Error heat map",
             "E",
             {'e'},
             toggle_errors,
             [](const State& s) { return s.view.look.errors.has_value(); }},
      toggle<&State::view, &ViewState::shows_values>(kView, "Pixel values, when zoomed in", "V",
                                                     'v', "pixel_values"),
      toggle<&State::view, &ViewState::look, &Look::overlays, &Overlays::timing>(
          kView, "Timing overlay", "M", 'm', "timing"),
      toggle<&State::view, &ViewState::look, &Look::overlays, &Overlays::grid>(
          kView, "Grid overlay", "G", 'g', "grid"),
      line(kView),
      toggle<&State::view, &ViewState::strip>(kView, "Thumbnails", "N", 'n', "thumbnails"),
      toggle<&State::view, &ViewState::look, &Look::inspector>(kView, "Inspector", "I", 'i',
                                                               "inspector"),
      toggle<&State::view, &ViewState::controls>(kView, "Controls", "C", 'c', "controls"),
      Action{kView, "Full screen", "F11", {Key::kF11}, toggle_full_screen},
      toggle<&State::view, &ViewState::presenting>(kView, "Presenter mode", "F5", Key::kF5),

  };
  for (const Filter* const filter : all_filters()) add_filter_actions(all, *filter);
  all.insert(
      all.end(),
      {
          toggle<&State::document, &Document::settings, &Settings::linear>(kFilters, "Linear light",
                                                                           "L", 'l'),
          line(kFilters),
          Action{kFilters, "Run your kernel", "Ctrl+Enter", ctrl('\r'), run_kernel},

          toggle<&State::view, &ViewState::shows_keys>(kHelp, "Keys", "?", '?'),

          // These have their buttons beside what they act on.
          Action{kNone, "", "", {Key::kDown}, [](State& s) { s.view.lesson.revealed = true; }},
          Action{kNone, "", "", {Key::kUp}, [](State& s) { s.view.lesson.revealed = false; }},
          Action{kNone, "", "", {' '}, play_or_pause},
      });
  return all;
}

/// Other programs' keys for the same things.
Key usual(Key key, const State& state) {
  constexpr std::array<std::pair<Key, Key>, 6> kTwins{{{{'='}, {'+'}},
                                                       {{'0'}, {'f'}},
                                                       {ctrl('='), ctrl('+')},
                                                       {ctrl_shift('z'), ctrl('y')},
                                                       {ctrl_shift('s'), ctrl('s')},
                                                       {ctrl('w'), ctrl('q')}}};
  const bool coding = state.lab.editing || (state.results.lab.unrun && state.shows(Tab::kLab));
  if (key == ctrl('s') && coding && !state.dialog.is_open()) return ctrl('\r');
  if (key == Key{' '} && !state.results.schedule && !has_layers(state)) return {Key::kForward};
  if (std::isalpha(static_cast<u8>(key.letter)) == 0) key.shift = false;
  const auto* const twin = std::ranges::find(kTwins, key, &std::pair<Key, Key>::first);
  return twin != kTwins.end() ? twin->second : key;
}

/// It ends one thing at a time.
void escape(State& state) {
  const bool in_use =
      ImGui::GetIO().WantTextInput || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  if (state.lab.editing) ImGui::ClearActiveID();
  if (state.dialog.is_open()) {
    state.dialog.cancel();
  } else if (state.view.shows_keys) {
    state.view.shows_keys = false;
  } else if (state.results.opening) {
    state.commands.push(command::StopOpening{});
  } else if (!state.notices.current_error().empty()) {
    state.notices.dismiss_error();
  } else if (!in_use && state.view.full_screen) {
    toggle_full_screen(state);
  } else if (!in_use) {
    state.view.presenting = false;
  }
  state.frame.closing_menus = true;
}

/// Whether a field that is being typed in, or a dialog, takes the key for itself.
bool taken(const Key& key, const State& state) {
  if (key == ctrl('q')) return false;
  const bool edits =
      !key.control || std::string_view("cvyz").find(key.letter) != std::string_view::npos;
  return state.dialog.is_open() || (edits && ImGui::GetIO().WantTextInput);
}

bool repeats(const Key& key, const State& state) {
  if (key.letter == Key::kForward || key.letter == Key::kBack)
    return state.view.lesson.deck.empty();
  return key == ctrl('z') || key == ctrl('y') ||
         (!key.control && std::string_view("+-[],.").find(key.letter) != std::string_view::npos);
}

/// Returns whether the key was for that.
bool undo_in_editor(Lab& lab, Key key) {
  if (!lab.editing || (key != ctrl('z') && key != ctrl('y'))) return false;
  lab.undos_owed += key == ctrl('z') ? 1 : -1;
  return true;
}

void handle_key(State& state, const Keystroke& stroke) {
  const Key key = usual(stroke.key, state);
  if (key.letter == Key::kEscape && !stroke.repeated) escape(state);
  if (key.letter == Key::kUp || key.letter == Key::kDown) {
    state.dialog.move(key.letter == Key::kUp ? -1 : 1);
  }
  if (key == ctrl('\r') && state.dialog.is_open()) {
    if (!stroke.repeated) state.dialog.agree(state);
    return;
  }
  if (undo_in_editor(state.lab, key)) return;
  if (taken(key, state) || (stroke.repeated && !repeats(key, state))) return;
  if (!state.view.lesson.deck.empty() &&
      (key.letter == Key::kForward || key.letter == Key::kBack)) {
    step_lesson(state, key.letter == Key::kForward ? 1 : -1);
    return;
  }
  const auto action = std::ranges::find(actions(), key, &Action::key);
  if (action == actions().end() || action->run == nullptr) return;
  if (action->menu != kHelp) state.view.shows_keys = false;
  perform(*action, state);
  // Commits a value that is being typed. The editor keeps the keys, unless a dialog needs them.
  if (key.control && (!state.lab.editing || state.dialog.is_open())) ImGui::ClearActiveID();
}

}  // namespace

std::span<const Action> actions() {
  static const std::vector<Action> kActions = make_actions();
  return kActions;
}

void perform(const Action& action, State& state) {
  action.run(state);
  if (action.preference != nullptr && state.view.lesson.deck.empty() && !state.view.full_screen) {
    state.preferences.switches[action.preference] = action.checked(state);
  }
}

void apply_preferences(State& state) {
  for (const Action& action : actions()) {
    if (action.preference == nullptr) continue;
    const auto stored = state.preferences.switches.find(action.preference);
    if (stored != state.preferences.switches.end() && stored->second != action.checked(state)) {
      action.run(state);
    }
  }
}

void toggle_full_screen(State& state) {
  state.view.full_screen = !state.view.full_screen;
  if (state.view.full_screen) state.view.put_by = {};
  std::swap(state.view.controls, state.view.put_by[0]);
  std::swap(state.view.look.inspector, state.view.put_by[1]);
  std::swap(state.view.strip, state.view.put_by[2]);
}

void handle_keys(State& state, std::span<const Keystroke> keys, char held) {
  state.frame.closing_menus = false;
  for (const Keystroke& stroke : keys) handle_key(state, stroke);
  state.view.holding_original = (held == 'o' || held == '\\') && !taken({held}, state);
}

}  // namespace gridlens::ui
