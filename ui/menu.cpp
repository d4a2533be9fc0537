// One table of actions, for both the menus and the keys.
#include <imgui.h>
#include <imgui_internal.h>

#include <algorithm>

#include "ui/panels.hpp"
#include "ui/widgets.hpp"

namespace gridlens::ui {
namespace {

struct Action {
  const char* menu;
  const char* title;
  const char* shortcut;
  Key key;
  void (*run)(State&);
  bool (*checked)(const State&) = nullptr;
};

template <bool State::* Flag>
constexpr Action toggle(const char* title, const char* shortcut, char letter) {
  return {"View",
          title,
          shortcut,
          {letter},
          [](State& s) { s.*Flag = !(s.*Flag); },
          [](const State& s) { return s.*Flag; }};
}

template <bool Settings::* Flag>
constexpr Action stage(const char* title, const char* shortcut, char letter) {
  return {"Filters",
          title,
          shortcut,
          {letter},
          [](State& s) { s.settings.*Flag = !(s.settings.*Flag); },
          [](const State& s) { return s.settings.*Flag; }};
}

void zoom_to(State& state, double zoom) { state.view.zoom_about(state.view.canvas.centre(), zoom); }

void widen_blur(State& state, int by) {
  state.settings.radius = std::clamp(state.settings.radius + by, 0, kMaxRadius);
  state.settings.blur = true;
}

constexpr std::array kMenus{"File", "View", "Filters"};

constexpr std::array kActions{
    Action{"File", "Open…", "Ctrl+O", {'o', true}, [](State& s) { s.dialog.ask_to_open(); }},
    Action{"File",
           "Save filtered picture…",
           "Ctrl+S",
           {'s', true},
           [](State& s) { s.dialog.ask_to_save(); }},
    Action{"File", "Screenshot", "S", {'s'}, [](State& s) { s.requests.screenshot = true; }},
    Action{"File", "Quit", "Ctrl+Q", {'q', true}, [](State& s) { s.requests.quit = true; }},
    Action{"View", "Fit", "F", {'f'}, [](State& s) { s.view.fitted = true; }},
    Action{"View", "100%", "1", {'1'}, [](State& s) { zoom_to(s, 1); }},
    Action{"View", "Zoom in", "+", {'+'}, [](State& s) { zoom_to(s, s.view.zoom * 2); }},
    Action{"View", "Zoom out", "−", {'-'}, [](State& s) { zoom_to(s, s.view.zoom / 2); }},
    toggle<&State::timing_overlay>("Timing overlay", "M", 'm'),
    toggle<&State::grid_overlay>("Grid overlay", "G", 'g'),
    toggle<&State::inspector>("Inspector", "I", 'i'),
    stage<&Settings::grey>("Grey", "Y", 'y'),
    stage<&Settings::blur>("Blur", "B", 'b'),
    Action{"Filters", "Wider blur", "]", {']'}, [](State& s) { widen_blur(s, 1); }},
    Action{"Filters", "Narrower blur", "[", {'['}, [](State& s) { widen_blur(s, -1); }},
    stage<&Settings::pool>("Pool", "P", 'p'),
    stage<&Settings::transpose>("Transpose", "T", 't'),
};

void draw_samples(State& state) {
  if (!ImGui::BeginMenu("Open a sample")) return;
  for (const auto& [name, title] : state.samples) {
    if (ImGui::MenuItem(title)) state.requests.open = name;
    mark(state, name);
  }
  ImGui::EndMenu();
}

}  // namespace

void handle_keys(State& state, std::span<const Key> keys) {
  state.closing_menus = false;
  for (const Key key : keys) {
    if (key.letter == Key::kEscape) {
      state.dialog.is_open() ? state.dialog.cancel() : state.notices.dismiss_error();
      state.closing_menus = true;
    }
    const bool for_typing = !key.control && ImGui::GetIO().WantTextInput;
    const bool quits = key.control && key.letter == 'q';
    if (for_typing || (state.dialog.is_open() && !quits)) continue;
    const char letter = key.letter == '=' ? '+' : key.letter;
    if (key.repeated && std::string_view("+-[]").find(letter) == std::string_view::npos) continue;
    const auto* const action = std::ranges::find(kActions, Key{letter, key.control}, &Action::key);
    if (action == kActions.end()) continue;
    if (key.control) ImGui::ClearActiveID();  // Commits a value that is being typed.
    action->run(state);
  }
}

void draw_menu(State& state) {
  if (!ImGui::BeginMainMenuBar()) return;
  for (const char* const menu : kMenus) {
    const bool open = ImGui::BeginMenu(menu);
    if (!open) {
      mark(state, menu);
      continue;
    }
    for (const Action& action : kActions) {
      if (std::string_view(action.menu) != menu) continue;
      if (ImGui::MenuItem(action.title, action.shortcut,
                          action.checked != nullptr && action.checked(state))) {
        action.run(state);
      }
      if (&action == kActions.data()) draw_samples(state);
    }
    if (state.closing_menus) ImGui::CloseCurrentPopup();
    ImGui::EndMenu();
  }
  ImGui::EndMainMenuBar();
}

}  // namespace gridlens::ui
