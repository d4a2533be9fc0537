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
constexpr Action line(Menu menu) { return {menu, nullptr, nullptr, {}}; }

/// `Path` is the members that lead from the state to a switch.
template <auto... Path>
constexpr Action toggle(Menu menu, const char* title, const char* shortcut, char letter,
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

template <auto Request>
void request(State& state) {
  state.requests.*Request = true;
}

template <Shot Where>
void shoot(State& state) {
  state.requests.screenshot = Where;
}

template <Document What>
void ask_to_save(State& state) {
  state.dialog.ask_to_save(What);
}

template <Comparison How>
constexpr Action comparison(const char* title, const char* shortcut, char letter) {
  return {kView,
          title,
          shortcut,
          {letter},
          [](State& s) { s.comparison = s.comparison == How ? Comparison::kOff : How; },
          [](const State& s) { return s.comparison == How; }};
}

void zoom_to(State& state, double zoom) { state.view.zoom_about(state.view.canvas.centre(), zoom); }

template <int By>
void widen_blur(State& state) {
  state.settings.radius = std::clamp(state.settings.radius + By, 0, kMaxRadius);
  state.settings.blur = true;
}

template <int By>
void step_picture(State& state) {
  go_to_picture(state, static_cast<i64>(state.folder.index) + By);
}

bool has_next(const State& state) { return state.folder.index + 1 < state.folder.paths.size(); }
bool has_previous(const State& state) { return state.folder.index > 0; }

/// By a quarter, or with 0 back to the monitor's.
template <int Steps>
void rescale(State& state) {
  const float quarters = std::round(state.scale * 4) + Steps;
  state.chosen_scale =
      Steps == 0 ? std::nullopt : std::optional(std::clamp(quarters / 4, kLeastScale, kMostScale));
  state.preferences.scale = state.chosen_scale;
}

/// The panels that fold away by themselves stay as they are.
void restore(State& state, const Settings& settings) {
  state.adopt(settings);
  state.unfold = Unfold::kAlsoUsed;
}

template <int By>
void step_layer(State& state) {
  Layers& layers = state.layers;
  layers.seek((layers.wanted + By + layers.count) % layers.count);
}

bool has_layers(const State& state) { return state.layers.count > 1; }

void toggle_errors(State& state) {
  state.last_error_unit = state.look.errors.value_or(state.last_error_unit);
  state.look.errors = state.look.errors ? std::nullopt : std::optional(state.last_error_unit);
  if (state.look.errors && !state.full_screen) state.show(Tab::kNumbers);
}

/// A replay has the key while it is shown.
void play_or_pause(State& state) {
  if (state.schedule) {
    toggle_playing(state);
  } else {
    state.layers.playing = !state.layers.playing;
  }
}

/// A scene's kernel is agreed to by its own button only.
void run_kernel(State& state) {
  state.lab.requests.run = !state.lab.unagreed;
  if (state.lab.file.empty() || state.lab.unagreed) state.show(Tab::kLab);
}

constexpr std::array kActions{
    Action{kFile, "Open…", "Ctrl+O", ctrl('o'), [](State& s) { s.dialog.ask_to_open(); }},
    Action{kFile, "Reload", "Ctrl+R", ctrl('r'), request<&Requests::reload>},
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
           [](State& s) { go_to_picture(s, std::ssize(s.folder.paths)); },
           nullptr,
           has_next},
    Action{kFile, "Next layer", ".", {'.'}, step_layer<1>, nullptr, has_layers},
    Action{kFile, "Previous layer", ",", {','}, step_layer<-1>, nullptr, has_layers},
    line(kFile),
    Action{kFile, "Save filtered picture…", "Ctrl+S", ctrl('s'), ask_to_save<Document::kPicture>},
    Action{kFile, "Save scene…", "Ctrl+E", ctrl('e'), ask_to_save<Document::kScene>},
    Action{kFile, "Save a screenshot", "S", {'s'}, shoot<Shot::kFile>},
    line(kFile),
    Action{kFile, "Quit", "Ctrl+Q", ctrl('q'), request<&Requests::quit>},

    Action{kEdit, "Undo", "Ctrl+Z", ctrl('z'),
           [](State& s) { restore(s, s.undo.undo(s.settings)); }, nullptr,
           [](const State& s) { return s.undo.can_undo(); }},
    Action{kEdit, "Redo", "Ctrl+Y", ctrl('y'),
           [](State& s) { restore(s, s.undo.redo(s.settings)); }, nullptr,
           [](const State& s) { return s.undo.can_redo(); }},
    Action{kEdit, "Reset the settings", "R", {'r'}, [](State& s) { restore(s, {}); }},
    line(kEdit),
    Action{kEdit, "Copy filtered picture", "Ctrl+C", ctrl('c'), request<&Requests::copy_result>},
    Action{kEdit, "Copy a screenshot", "Ctrl+Shift+C", ctrl_shift('c'), shoot<Shot::kClipboard>},
    Action{kEdit, "Copy render command", "Ctrl+L", ctrl('l'), request<&Requests::copy_command>},
    Action{kEdit, "Paste a picture", "Ctrl+V", ctrl('v'), request<&Requests::paste>},
    line(kEdit),
    Action{kEdit, "Larger text", "Ctrl +", ctrl('+'), rescale<1>},
    Action{kEdit, "Smaller text", "Ctrl −", ctrl('-'), rescale<-1>},
    Action{kEdit, "Monitor's text size", "Ctrl+0", ctrl('0'), rescale<0>,
           [](const State& s) { return !s.chosen_scale; }},

    Action{kView, "Fit", "F", {'f'}, [](State& s) { s.view.fitted = true; }},
    Action{kView, "100%", "1", {'1'}, [](State& s) { zoom_to(s, 1); }},
    Action{kView, "Zoom in", "+", {'+'}, [](State& s) { zoom_to(s, s.view.zoom * 2); }},
    Action{kView, "Zoom out", "−", {'-'}, [](State& s) { zoom_to(s, s.view.zoom / 2); }},
    toggle<&State::keep_view>(kView, "Keep zoom between pictures", "K", 'k', "keep_view"),
    line(kView),
    comparison<Comparison::kWipe>("Before and after: wipe", "W", 'w'),
    comparison<Comparison::kSides>("Before and after: side by side", "D", 'd'),
    toggle<&State::shows_histogram>(kView, "Histogram", "H", 'h', "histogram"),
    Action{kView,
           "Error heat map",
           "E",
           {'e'},
           toggle_errors,
           [](const State& s) { return s.look.errors.has_value(); }},
    toggle<&State::shows_values>(kView, "Pixel values, when zoomed in", "V", 'v', "pixel_values"),
    toggle<&State::look, &Look::overlays, &Overlays::timing>(kView, "Timing overlay", "M", 'm',
                                                             "timing"),
    toggle<&State::look, &Look::overlays, &Overlays::grid>(kView, "Grid overlay", "G", 'g', "grid"),
    line(kView),
    toggle<&State::strip>(kView, "Thumbnails", "N", 'n', "thumbnails"),
    toggle<&State::look, &Look::inspector>(kView, "Inspector", "I", 'i', "inspector"),
    toggle<&State::controls>(kView, "Controls", "C", 'c', "controls"),
    Action{kView, "Full screen", "F11", {Key::kF11}, toggle_full_screen},
    toggle<&State::presenting>(kView, "Presenter mode", "F5", Key::kF5),

    toggle<&State::settings, &Settings::grey>(kFilters, "Grey", "Y", 'y'),
    toggle<&State::settings, &Settings::blur>(kFilters, "Blur", "B", 'b'),
    Action{kFilters, "Wider blur", "]", {']'}, widen_blur<1>},
    Action{kFilters, "Narrower blur", "[", {'['}, widen_blur<-1>},
    toggle<&State::settings, &Settings::pool>(kFilters, "Pool", "P", 'p'),
    toggle<&State::settings, &Settings::transpose>(kFilters, "Transpose", "T", 't'),
    toggle<&State::settings, &Settings::linear>(kFilters, "Linear light", "L", 'l'),
    line(kFilters),
    Action{kFilters, "Run your kernel", "Ctrl+Enter", ctrl('\r'), run_kernel},

    toggle<&State::shows_keys>(kHelp, "Keys", "?", '?'),

    // These have their buttons beside what they act on.
    Action{kNone, "", "", {Key::kDown}, [](State& s) { s.lesson.revealed = true; }},
    Action{kNone, "", "", {Key::kUp}, [](State& s) { s.lesson.revealed = false; }},
    Action{kNone, "", "", {' '}, play_or_pause},
};

/// Other programs' keys for the same things.
Key usual(Key key, const State& state) {
  constexpr std::array<std::pair<Key, Key>, 6> kTwins{{{{'='}, {'+'}},
                                                       {{'0'}, {'f'}},
                                                       {ctrl('='), ctrl('+')},
                                                       {ctrl_shift('z'), ctrl('y')},
                                                       {ctrl_shift('s'), ctrl('s')},
                                                       {ctrl('w'), ctrl('q')}}};
  const bool coding = state.lab.editing || (state.lab.unrun && state.shows(Tab::kLab));
  if (key == ctrl('s') && coding && !state.dialog.is_open()) return ctrl('\r');
  if (key == Key{' '} && !state.schedule && !has_layers(state)) return {Key::kForward};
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
  } else if (state.shows_keys) {
    state.shows_keys = false;
  } else if (state.opening) {
    state.requests.stop_opening = true;
  } else if (!state.notices.current_error().empty()) {
    state.notices.dismiss_error();
  } else if (!in_use && state.full_screen) {
    toggle_full_screen(state);
  } else if (!in_use) {
    state.presenting = false;
  }
  state.closing_menus = true;
}

/// Whether a field that is being typed in, or a dialog, takes the key for itself.
bool taken(const Key& key, const State& state) {
  if (key == ctrl('q')) return false;
  const bool edits =
      !key.control || std::string_view("cvyz").find(key.letter) != std::string_view::npos;
  return state.dialog.is_open() || (edits && ImGui::GetIO().WantTextInput);
}

bool repeats(const Key& key, const State& state) {
  if (key.letter == Key::kForward || key.letter == Key::kBack) return state.lesson.deck.empty();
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
  if (!state.lesson.deck.empty() && (key.letter == Key::kForward || key.letter == Key::kBack)) {
    step_lesson(state, key.letter == Key::kForward ? 1 : -1);
    return;
  }
  const auto* const action = std::ranges::find(kActions, key, &Action::key);
  if (action == kActions.end() || action->run == nullptr) return;
  if (action->menu != kHelp) state.shows_keys = false;
  perform(*action, state);
  // Commits a value that is being typed. The editor keeps the keys, unless a dialog needs them.
  if (key.control && (!state.lab.editing || state.dialog.is_open())) ImGui::ClearActiveID();
}

}  // namespace

std::span<const Action> actions() { return kActions; }

void perform(const Action& action, State& state) {
  action.run(state);
  if (action.preference != nullptr && state.lesson.deck.empty() && !state.full_screen) {
    state.preferences.switches[action.preference] = action.checked(state);
  }
}

void apply_preferences(State& state) {
  for (const Action& action : kActions) {
    if (action.preference == nullptr) continue;
    const auto stored = state.preferences.switches.find(action.preference);
    if (stored != state.preferences.switches.end() && stored->second != action.checked(state)) {
      action.run(state);
    }
  }
}

void toggle_full_screen(State& state) {
  state.full_screen = !state.full_screen;
  if (state.full_screen) state.put_by = {};
  std::swap(state.controls, state.put_by[0]);
  std::swap(state.look.inspector, state.put_by[1]);
  std::swap(state.strip, state.put_by[2]);
}

void handle_keys(State& state, std::span<const Keystroke> keys, char held) {
  state.closing_menus = false;
  for (const Keystroke& stroke : keys) handle_key(state, stroke);
  state.holding_original = (held == 'o' || held == '\\') && !taken({held}, state);
}

}  // namespace gridlens::ui
