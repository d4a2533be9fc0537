#include <imgui.h>

#include "ui/panels/actions.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

/// A menu for each topic, in the order of their first lessons.
void draw_lessons(State& state) {
  const std::vector<SceneWords>& lessons = state.results.lessons;
  for (const SceneWords& first : lessons) {
    if (&*std::ranges::find(lessons, first.topic, &SceneWords::topic) != &first) continue;
    if (!ImGui::BeginMenu(first.topic.c_str())) {
      mark(state, first.topic.c_str());
      continue;
    }
    for (std::size_t i = 0; i < lessons.size(); ++i) {
      if (lessons[i].topic != first.topic) continue;
      if (ImGui::MenuItem(Text("{}. {}", i + 1, lessons[i].title), lessons[i].reading.c_str())) {
        state.commands.push(command::StartLesson{i});
      }
      mark(state, lessons[i].title.c_str());
    }
    ImGui::EndMenu();
  }
  ImGui::Separator();
  coloured(kQuiet, "PMPP: Programming Massively Parallel\nProcessors, fourth edition");
}

void draw_samples(State& state) {
  if (!ImGui::BeginMenu("Open a sample")) return;
  for (const auto& [name, title] : state.results.samples) {
    if (ImGui::MenuItem(title)) state.commands.push(command::Open{{name}});
    mark(state, name);
  }
  ImGui::EndMenu();
}

void draw_recent(State& state) {
  std::vector<std::string>& recent = state.preferences.recent;
  if (!ImGui::BeginMenu("Open recent", !recent.empty())) {
    mark(state, "Open recent");
    return;
  }
  for (const std::string& path : recent) {
    // A name is no label: Dear ImGui would hide what follows ## in it.
    const ImVec2 at = ImGui::GetCursorPos();
    ImGui::PushID(&path);
    if (ImGui::Selectable("##recent")) state.commands.push(command::Open{{path}});
    ImGui::PopID();
    if (&path == recent.data()) mark(state, "most recent");
    ImGui::SetCursorPos(at);
    path_line(path, em(26), kPlain);
  }
  ImGui::Separator();
  if (ImGui::MenuItem("Clear the list")) recent.clear();
  ImGui::EndMenu();
}

void draw_item(State& state, const Action& action) {
  if (ImGui::MenuItem(action.title, action.shortcut,
                      action.checked != nullptr && action.checked(state),
                      action.enabled == nullptr || action.enabled(state))) {
    perform(action, state);
  }
  mark(state, action.title);
}

/// The actions that have these keys. A key that none has gives a line.
void draw_context_menu(State& state, bool clicked, std::initializer_list<Key> keys) {
  if (clicked && ImGui::IsMouseReleased(ImGuiMouseButton_Right)) ImGui::OpenPopup("context");
  if (!ImGui::BeginPopup("context")) return;
  for (const Key key : keys) {
    const Action* const action = action_for(key);
    action != nullptr ? draw_item(state, *action) : ImGui::Separator();
  }
  if (state.frame.closing_menus) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

void draw_items(State& state, Menu menu) {
  for (const Action& action : actions()) {
    if (action.menu != menu) continue;
    if (action.title == nullptr) {
      ImGui::Separator();
      continue;
    }
    draw_item(state, action);
    if (&action != actions().data()) continue;
    draw_recent(state);
    draw_samples(state);
  }
  if (menu == Menu::kLessons) draw_lessons(state);
}

}  // namespace

void draw_picture_menu(State& state) {
  constexpr Key kLine;
  draw_context_menu(
      state, ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenBlockedByPopup),
      {{Key::kForward}, {Key::kBack}, {'j'},     kLine,     {'f'}, {'1'},           {Key::kF11},
       kLine,           ctrl('c'),    ctrl('v'), ctrl('s'), kLine, ctrl_shift('f'), ctrl('f'),
       kLine,           {'w'},        ctrl('b'), {'x'},     {'h'}, ctrl('i')});
}

void draw_diagram_menu(State& state) {
  draw_context_menu(state, ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows),
                    {ctrl_shift('d'), ctrl('d')});
}

void draw_menu(State& state) {
  if (state.view.full_screen || !ImGui::BeginMainMenuBar()) return;
  for (std::size_t i = 0; i < kMenuNames.size(); ++i) {
    if (!ImGui::BeginMenu(kMenuNames[i])) {
      mark(state, kMenuNames[i]);
      continue;
    }
    draw_items(state, static_cast<Menu>(i));
    if (state.frame.closing_menus) ImGui::CloseCurrentPopup();
    ImGui::EndMenu();
  }
  draw_workspace_bar(state);
  ImGui::EndMainMenuBar();
}

}  // namespace gridlens::ui
