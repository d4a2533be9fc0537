// The choice of tab, and what the tabs share.
#include <algorithm>
#include <utility>

#include "ui/inspector/tabs.hpp"

namespace gridlens::ui {
namespace {

struct TabEntry {
  const char* title;
  float width;  ///< In font sizes.
  void (*draw)(State&);
  const char* help;
  bool shows_user_kernel = true;  ///< Whether it can tell of the user's kernel.
};

/// In the order of Tab.
constexpr std::array kTabs{
    TabEntry{"Launch", 17.5F, draw_launch_tab, "The time of each pass, and its grid."},
    TabEntry{"Warps", 19, draw_warps_tab, "Full, divergent and idle warps."},
    TabEntry{"Occupancy", 21, draw_occupancy_tab, "How many blocks an SM holds, and why."},
    TabEntry{"Memory", 29, draw_memory_tab, "The sectors and banks that a warp touches.", false},
    TabEntry{"Source", 37, draw_source_tab, "The kernel that runs.", false},
    TabEntry{"Sweep", 26, draw_sweep_tab, "The kernel's time for every block shape."},
    TabEntry{"Replay", 19, draw_replay_tab, "When and on which SM each block ran.", false},
    TabEntry{"Compare", 24, draw_compare_tab, "Pinned settings beside the current ones.", false},
    TabEntry{"Numbers", 19, draw_numbers_tab,
             "The result's error, the principal axis, and BC1's blocks.", false},
    TabEntry{"Lab", 33, draw_lab_tab, "Write a kernel of your own, and have it checked."},
};

const TabEntry& entry_of(Tab tab) { return kTabs.at(static_cast<std::size_t>(tab)); }

float tab_width(const TabEntry& entry) {
  // They draw together as the window narrows.
  const float padding =
      std::clamp((ImGui::GetIO().DisplaySize.x - em(51)) / kTabs.size(), em(0.4F), em(1.1F));
  return std::round(ImGui::CalcTextSize(entry.title).x + padding);
}

void draw_tab_list(State& state) {
  std::array<const char*, kTabs.size()> titles{};
  std::ranges::transform(kTabs, titles.begin(), &TabEntry::title);
  heading("INSPECTOR");
  // Under the controls it may be out of sight.
  if (std::exchange(state.frame.listed_tab, state.view.look.tab) != state.view.look.tab)
    state.frame.seeking_frames = 3;
  if (state.frame.seeking_frames > 0) ImGui::SetScrollHereY(0);
  label("Tab");
  combo(state, "tab", state.view.look.tab, titles, entry_of(state.view.look.tab).help);
}

}  // namespace

float inspector_width(Tab tab) { return em(entry_of(tab).width); }

void draw_tab_bar(State& state) {
  float width = em(0.3F);
  for (const TabEntry& entry : kTabs) width += tab_width(entry) + 1;
  float left = ImGui::GetIO().DisplaySize.x - width;
  ImGui::PushStyleColor(ImGuiCol_Button, 0U);
  for (std::size_t i = 0; i < kTabs.size(); ++i) {
    const auto tab = static_cast<Tab>(i);
    const bool shown = state.shows(tab);
    ImGui::SetCursorPosX(std::round(left));
    if (choice_button(kTabs[i].title, shown, tab_width(kTabs[i]))) {
      state.view.look.tab = tab;
      state.view.look.inspector = !shown;
    }
    mark(state, kTabNames[i]);
    explain(shown ? "Click again to hide the inspector." : kTabs[i].help);
    left += tab_width(kTabs[i]) + 1;
  }
  ImGui::PopStyleColor();
}

void draw_inspector(State& state) {
  if (!state.shows(state.view.look.tab)) return;
  if (narrow_window()) draw_tab_list(state);
  if (entry_of(state.view.look.tab).shows_user_kernel || !state.results.shown.own) {
    entry_of(state.view.look.tab).draw(state);
    return;
  }
  paragraph(kQuiet, "This tab is about the built-in kernels, and yours is running.");
  if (button(state, "Use the built-in kernels", share_of_line(1), "Yours stays in the Lab tab.")) {
    state.document.settings.own = false;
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
  paragraph(kQuiet, why);
  if (button(
          state, "Use a teaching kernel", share_of_line(1),
          "The naive kernels, with one thread per pixel, at 8 bits. If no filter is on, grey.")) {
    state.use_teaching_kernel();
  }
  return false;
}

void draw_step_time(const State& state) {
  const int step = state.studied().step;
  if (state.results.device.gpu) {
    float ms = 0;
    for (std::size_t i = 0; i < state.results.plan.passes().size(); ++i) {
      if (state.results.plan.passes()[i].step == step)
        ms += state.results.timings.of_pass(i).summary().median;
    }
    fact("Measured time", Text("{} ms", figure(ms)),
         "This step's passes, by CUDA events: the median of the latest runs.");
  } else if (const auto& time = state.results.findings.recorded.at(
                 static_cast<std::size_t>(state.results.shown.resident))) {
    fact("Recorded time", Text("{} ms", figure(time->ms)),
         "This step's passes with this block, from a saved sweep.");
    paragraph(kQuiet, time->origin.c_str());
  } else {
    paragraph(kQuiet, "No GPU is in use, and no recording has the time of these settings.");
  }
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
