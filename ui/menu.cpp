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

/// `Path` is the members that lead from the state to a switch.
template <auto... Path>
constexpr Action toggle(const char* menu, const char* title, const char* shortcut, char letter) {
  return {menu,
          title,
          shortcut,
          {letter},
          [](State& s) { (s.*....*Path) = !(s.*....*Path); },
          [](const State& s) { return (s.*....*Path); }};
}

void zoom_to(State& state, double zoom) { state.view.zoom_about(state.view.canvas.centre(), zoom); }

void widen_blur(State& state, int by) {
  state.settings.radius = std::clamp(state.settings.radius + by, 0, kMaxRadius);
  state.settings.blur = true;
}

constexpr std::array kMenus{"File", "View", "Filters", "Lessons"};

constexpr std::array kActions{
    Action{"File", "Open…", "Ctrl+O", {'o', true}, [](State& s) { s.dialog.ask_to_open(); }},
    Action{"File",
           "Save filtered picture…",
           "Ctrl+S",
           {'s', true},
           [](State& s) { s.dialog.ask_to_save(Document::kPicture); }},
    Action{"File",
           "Save scene…",
           "Ctrl+E",
           {'e', true},
           [](State& s) { s.dialog.ask_to_save(Document::kScene); }},
    Action{"File", "Screenshot", "S", {'s'}, [](State& s) { s.requests.screenshot = true; }},
    Action{"File", "Quit", "Ctrl+Q", {'q', true}, [](State& s) { s.requests.quit = true; }},
    Action{"View", "Fit", "F", {'f'}, [](State& s) { s.view.fitted = true; }},
    Action{"View", "100%", "1", {'1'}, [](State& s) { zoom_to(s, 1); }},
    Action{"View", "Zoom in", "+", {'+'}, [](State& s) { zoom_to(s, s.view.zoom * 2); }},
    Action{"View", "Zoom out", "−", {'-'}, [](State& s) { zoom_to(s, s.view.zoom / 2); }},
    toggle<&State::look, &Look::overlays, &Overlays::timing>("View", "Timing overlay", "M", 'm'),
    toggle<&State::look, &Look::overlays, &Overlays::grid>("View", "Grid overlay", "G", 'g'),
    toggle<&State::look, &Look::inspector>("View", "Inspector", "I", 'i'),
    toggle<&State::controls>("View", "Controls", "C", 'c'),
    toggle<&State::presenting>("View", "Presenter mode", "F5", Key::kF5),
    toggle<&State::settings, &Settings::grey>("Filters", "Grey", "Y", 'y'),
    toggle<&State::settings, &Settings::blur>("Filters", "Blur", "B", 'b'),
    Action{"Filters", "Wider blur", "]", {']'}, [](State& s) { widen_blur(s, 1); }},
    Action{"Filters", "Narrower blur", "[", {'['}, [](State& s) { widen_blur(s, -1); }},
    toggle<&State::settings, &Settings::pool>("Filters", "Pool", "P", 'p'),
    toggle<&State::settings, &Settings::transpose>("Filters", "Transpose", "T", 't'),
    // These have their buttons beside what they act on.
    Action{"", "", "", {Key::kForward}, [](State& s) { step_lesson(s, 1); }},
    Action{"", "", "", {Key::kBack}, [](State& s) { step_lesson(s, -1); }},
    Action{"", "", "", {Key::kDown}, [](State& s) { s.lesson.revealed = true; }},
    Action{"", "", "", {Key::kUp}, [](State& s) { s.lesson.revealed = false; }},
    Action{"", "", "", {' '}, toggle_playing},
};

void draw_lessons(State& state) {
  for (std::size_t i = 0; i < state.lesson_titles.size(); ++i) {
    const std::string& title = state.lesson_titles[i];
    if (ImGui::MenuItem(Text("{}. {}", i + 1, title))) state.requests.lesson = i;
    mark(state, title.c_str());
  }
}

/// It ends one thing at a time.
void escape(State& state) {
  const bool in_use =
      ImGui::GetIO().WantTextInput || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
  if (state.dialog.is_open()) {
    state.dialog.cancel();
  } else if (!state.notices.current_error().empty()) {
    state.notices.dismiss_error();
  } else if (!in_use) {
    state.presenting = false;
  }
  state.closing_menus = true;
}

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
    if (key.letter == Key::kEscape) escape(state);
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
    if (menu == kMenus.back()) draw_lessons(state);
    if (state.closing_menus) ImGui::CloseCurrentPopup();
    ImGui::EndMenu();
  }
  if (!narrow_window()) draw_tab_bar(state);
  ImGui::EndMainMenuBar();
}

}  // namespace gridlens::ui
