// One table of actions, for the keys, the menus and the sheet that lists the keys.
#pragma once

#include <span>

#include <functional>
#include "ui/platform/keyboard.hpp"
#include "ui/state/state.hpp"

namespace gridlens::ui {

enum class Menu : u8 { kFile, kEdit, kView, kFilters, kLessons, kHelp, kNone };
inline constexpr std::array kMenuNames{"File", "Edit", "View", "Filters", "Lessons", "Help"};

struct Action {
  Menu menu;
  const char* title;  ///< Null for a line between groups.
  const char* shortcut = nullptr;
  Key key;
  std::function<void(State&)> run = nullptr;
  std::function<bool(const State&)> checked = nullptr;
  bool (*enabled)(const State&) = nullptr;
  const char* preference = nullptr;  ///< The name under which a switch is remembered.
};

std::span<const Action> actions();
/// Null if no action has that key.
const Action* action_for(Key key);
void perform(const Action& action, State& state);

/// `held` is the letter whose key is down, if any.
void handle_keys(State& state, std::span<const Keystroke> keys, char held);
/// Sets the switches that are remembered.
void apply_preferences(State& state);
/// The next start opens in it too.
void enter_workspace(State& state, Workspace workspace);
void toggle_full_screen(State& state);

}  // namespace gridlens::ui
