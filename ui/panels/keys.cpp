// Who gets a key: a dialog, a field, a slider, a lesson, or the table of actions.
#include <imgui.h>
#include <imgui_internal.h>
#include <algorithm>
#include "ui/panels/actions.hpp"
#include "ui/panels/panels.hpp"
#include "ui/steps/rectangle_tool.hpp"

namespace gridlens::ui {
namespace {

/// The table's key, for one that other programs use for the same action.
Key with_twin_replaced(Key key, const State& state) {
  constexpr std::array<std::pair<Key, Key>, 8> kTwins{{{{'='}, {'+'}},
                                                       {{Key::kLeft}, {Key::kBack}},
                                                       {{Key::kRight}, {Key::kForward}},
                                                       {{'0'}, {'f'}},
                                                       {ctrl('='), ctrl('+')},
                                                       {ctrl_shift('z'), ctrl('y')},
                                                       {ctrl_shift('s'), ctrl('s')},
                                                       {ctrl('w'), ctrl('q')}}};
  const bool coding = state.lab.editing || (state.results.lab.unrun && state.shows(Tab::kLab));
  if (key == ctrl('s') && coding && !state.dialog.is_open()) return ctrl('\r');
  if (key == Key{' '} && !state.results.schedule && state.view.layers.count < 2) {
    return {Key::kForward};
  }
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
  } else if (state.frame.slider.id != 0) {
    state.frame.slider = {};
  } else if (state.view.tool) {
    end_tool(state, true);
  } else if (state.results.opening) {
    state.commands.push(command::StopOpening{});
  } else if (!state.notices.current_error().empty()) {
    state.notices.dismiss_error();
  } else if (!in_use && !state.view.other_file.empty()) {
    state.view.compare_with("");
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
  const bool workspace = key.letter == Key::kF2 || key.letter == Key::kF3 || key.letter == Key::kF4;
  const bool edits = (!key.control && !workspace) ||
                     std::string_view("cvxyz").find(key.letter) != std::string_view::npos;
  return state.dialog.is_open() || (edits && ImGui::GetIO().WantTextInput);
}

bool repeats(const Key& key, const State& state) {
  if (key.letter == Key::kForward || key.letter == Key::kBack) {
    return state.view.lesson.deck.empty();
  }
  return key == ctrl('z') || key == ctrl('y') ||
         (!key.control && std::string_view("+-[],.").find(key.letter) != std::string_view::npos);
}

/// Returns whether it has used the key.
bool undo_in_editor(Lab& lab, Key key) {
  if (!lab.editing || (key != ctrl('z') && key != ctrl('y'))) return false;
  lab.undos_owed += key == ctrl('z') ? 1 : -1;
  return true;
}

/// Returns whether it has used the key.
bool step_slider(SliderFocus& slider, Key key) {
  const bool more = key.letter == Key::kRight || key.letter == Key::kUp;
  const bool less = key.letter == Key::kLeft || key.letter == Key::kDown;
  if (slider.id == 0 || !(more || less)) return false;
  slider.arrows += more ? 1 : -1;
  return true;
}

/// In the dialog's files and in the menu of filters, whichever is open.
void move_in_lists(State& state, Key key) {
  if (key.letter != Key::kUp && key.letter != Key::kDown) return;
  const int by = key.letter == Key::kUp ? -1 : 1;
  state.dialog.move(by);
  state.frame.chosen_match += by;
}

void handle_key(State& state, const Keystroke& stroke) {
  if (!taken(stroke.key, state) && step_slider(state.frame.slider, stroke.key)) return;
  const Key key = with_twin_replaced(stroke.key, state);
  if (key.letter == Key::kEscape && !stroke.repeated) escape(state);
  move_in_lists(state, key);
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
  if (key == Key{'\r'}) end_tool(state);
  const Action* const action = action_for(key);
  if (action == nullptr) return;
  if (action->menu != Menu::kHelp) state.view.shows_keys = false;
  perform(*action, state);
  // Commits a value that is being typed. The editor keeps the keys, unless a dialog needs them.
  if (key.control && (!state.lab.editing || state.dialog.is_open())) ImGui::ClearActiveID();
}

}  // namespace

void handle_keys(State& state, std::span<const Keystroke> keys, char held) {
  state.frame.closing_menus = false;
  for (const Keystroke& stroke : keys) handle_key(state, stroke);
  state.view.holding_original = (held == 'o' || held == '\\') && !taken({held}, state);
}

}  // namespace gridlens::ui
