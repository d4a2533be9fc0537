// The choice of tab, and what the tabs share.
#include <algorithm>
#include <utility>

#include "ui/inspector/tabs.hpp"
#include "ui/panels/actions.hpp"

namespace gridlens::ui {
namespace {

struct TabEntry {
  const char* title;
  float width;  ///< In font sizes.
  void (*draw)(State&);
  bool (*draw_diagram)(State&);
  const char* help;
};

/// In the order of Tab.
constexpr std::array kTabs{
    TabEntry{"Launch", 17.5F, draw_launch_tab, draw_launch_diagram,
             "The time of each pass, and its grid."},
    TabEntry{"Warps", 19, draw_warps_tab, draw_warps_diagram, "Full, divergent and idle warps."},
    TabEntry{"Occupancy", 21, draw_occupancy_tab, draw_occupancy_diagram,
             "How many blocks an SM holds, and why."},
    TabEntry{"Memory", 29, draw_memory_tab, draw_memory_diagram,
             "The sectors and banks that a warp touches."},
    TabEntry{"Barriers", 34, draw_barriers_tab, draw_barriers_diagram,
             "One block's warps and shared memory, barrier by barrier."},
    TabEntry{"Roofline", 26, draw_roofline_tab, draw_roofline_diagram,
             "Operations per byte, against the GPU's peaks."},
    TabEntry{"Source", 37, draw_source_tab, draw_source_diagram, "The kernel that runs."},
    TabEntry{"Sweep", 26, draw_sweep_tab, draw_sweep_diagram,
             "The kernel's time for every block shape."},
    TabEntry{"Replay", 19, draw_replay_tab, draw_replay_diagram,
             "When and on which SM each block ran."},
    TabEntry{"Compare", 24, draw_compare_tab, draw_compare_diagram,
             "Pinned settings beside the current ones."},
    TabEntry{"Numbers", 19, draw_numbers_tab, draw_numbers_diagram,
             "The result's error, the principal axis, and BC1's blocks."},
    TabEntry{"Lab", 33, draw_lab_tab, nullptr, "Write a kernel of your own, and have it checked."},
};

const TabEntry& entry_of(Tab tab) { return kTabs.at(static_cast<std::size_t>(tab)); }

/// Those of the Inspect workspace.
constexpr auto kInspected = std::span(kTabs).first<kTabs.size() - 1>();

bool tabs_fit_the_menu_bar() { return ImGui::GetIO().DisplaySize.x >= em(76); }

float title_width(const char* title) {
  // They draw together as the window narrows.
  const float padding =
      std::clamp((ImGui::GetIO().DisplaySize.x - em(70.5F)) / 14, em(0.4F), em(1.2F));
  return std::round(ImGui::CalcTextSize(title).x + padding);
}

void draw_tab_bar(State& state, float right) {
  float left = right;
  for (const TabEntry& entry : kInspected) left -= title_width(entry.title) + 1;
  ImGui::PushStyleColor(ImGuiCol_Button, 0U);
  for (std::size_t i = 0; i < kInspected.size(); ++i) {
    const auto tab = static_cast<Tab>(i);
    ImGui::SetCursorPosX(std::round(left));
    if (choice_button(kTabs[i].title, state.shows(tab), title_width(kTabs[i].title))) {
      state.view.show(tab);
    }
    mark(state, kTabNames[i]);
    explain(kTabs[i].help);
    left += title_width(kTabs[i].title) + 1;
  }
  ImGui::PopStyleColor();
}

void draw_tab_list(State& state) {
  std::array<const char*, kTabs.size()> titles{};
  std::ranges::transform(kTabs, titles.begin(), &TabEntry::title);

  // Under the controls it may be out of sight.
  if (std::exchange(state.frame.listed_tab, state.view.look.tab) != state.view.look.tab) {
    state.frame.seeking_frames = 3;
  }
  if (narrow_window()) {
    if (state.frame.seeking_frames > 0) {
      ImGui::SetScrollFromPosY(ImGui::GetCursorScreenPos().y - ImGui::GetWindowPos().y, 0);
    }
    heading("INSPECTOR");
  }
  label("Tab");
  combo(state, "tab", state.view.look.tab, titles, entry_of(state.view.look.tab).help);
}

}  // namespace

float inspector_ems(Tab tab) { return entry_of(tab).width; }

void draw_workspace_bar(State& state) {
  constexpr std::array kTitles{"Adjust", "Inspect", "Lab"};
  constexpr std::array kHelp{"F2: the picture and its steps.",
                             "F3: the kernels, their grids and their times.",
                             "F4: write a kernel of your own, and have it checked."};
  const float width = std::round(em(3.7F));
  const float left = ImGui::GetIO().DisplaySize.x - (kTitles.size() * (width + 1)) - em(0.3F);
  if (left < ImGui::GetCursorPosX()) return;
  if (state.view.look.workspace() == Workspace::kInspect && tabs_fit_the_menu_bar()) {
    draw_tab_bar(state, left - em(1));
  }
  for (std::size_t i = 0; i < kTitles.size(); ++i) {
    const auto workspace = static_cast<Workspace>(i);
    ImGui::SetCursorPosX(std::round(left) + (static_cast<float>(i) * (width + 1)));
    if (choice_button(kTitles[i], state.view.look.workspace() == workspace, width)) {
      enter_workspace(state, workspace);
    }
    mark(state, kWorkspaceNames[i]);
    explain(kHelp[i]);
  }
}

bool draw_diagram(State& state) {
  const TabEntry& entry = entry_of(state.view.look.tab);
  return state.shows(state.view.look.tab) && entry.draw_diagram != nullptr &&
         entry.draw_diagram(state);
}

bool require_launch(const State& state) {
  if (!state.has_launch()) {
    paragraph(kQuiet, "No filter is on, so nothing is launched. Tick one at the left.");
  }
  return state.has_launch();
}

void draw_inspector(State& state) {
  if (!state.shows(state.view.look.tab)) return;
  const bool inspecting = state.view.look.tab != Tab::kLab;
  if (narrow_window() || (inspecting && !tabs_fit_the_menu_bar())) draw_tab_list(state);
  if (inspecting) draw_diagram_menu(state);
  entry_of(state.view.look.tab).draw(state);
}

void draw_open_in_lab(State& state) {
  if (!state.studied().teaching() || state.results.shown.own) return;
  if (button(state, "Open in the Lab", share_of_line(1),
             "Copy this kernel into a new file, to change it and run it.")) {
    state.commands.push(command::OpenRung{});
  }
}

void draw_pass_choice(State& state) {
  const auto passes = state.results.launches.passes();
  if (passes.size() < 2) return;
  std::array<const char*, Plan::kMaxPasses> names{};
  std::ranges::transform(passes, names.begin(), &Pass::name);
  std::size_t index = state.studied_index();
  label("Pass");
  if (combo(state, "pass", index, std::span(names).first(passes.size()),
            "Each pass is a launch of its own. This one's grid is on the picture.")) {
    state.view.look.pass = names[index];
  }
}

bool require_teaching_kernel(State& state, const char* why) {
  if (state.studied().teaching()) return true;
  const bool floats = is_float(state.results.shown.format(state.results.plan.source().samples));
  if (!state.results.kernel_problem.empty() && !floats) {
    paragraph(kWarning, state.results.kernel_problem.c_str());
    return false;
  }
  paragraph(kQuiet, floats && !state.results.kernel_problem.empty()
                        ? state.results.kernel_problem.c_str()
                        : why);
  if (button(
          state, "Use a teaching kernel", share_of_line(1),
          "The naive kernels, with one thread per pixel, at 8 bits. If no filter is on, grey.")) {
    state.use_teaching_kernel();
  }
  return false;
}

void draw_builtin_choice(State& state, std::string_view prefix, float width) {
  if (button(state, "Built in…", width, "Open a recording from an H100.")) {
    ImGui::OpenPopup("built in");
  }
  if (!ImGui::BeginPopup("built in")) return;
  for (const std::string& name : state.results.builtin_recordings) {
    if (!name.starts_with(prefix)) continue;
    if (ImGui::Selectable(name.c_str() + prefix.size())) state.commands.push(command::Open{{name}});
    mark(state, name.c_str());
  }
  if (state.frame.closing_menus) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

void draw_origin(State& state, const Origin& origin, const std::string& caption, bool current) {
  paragraph(kQuiet, caption.c_str());
  if (current || state.results.measuring != Measuring::kNothing) return;
  paragraph(kWarning, "That is not the launch on the screen.");
  if (button(state, "Use its settings and size", share_of_line(1),
             "Take up its filters and kernel, and scale the picture to its size.")) {
    state.adopt(origin);
  }
}

}  // namespace gridlens::ui
