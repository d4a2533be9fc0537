// The Lab: an exercise, a kernel's file and its editor.
#include <algorithm>

#include "ui/inspector/tabs.hpp"

namespace gridlens::ui {
namespace {

void draw_exercise_choice(State& state, float width) {
  const Lab& lab = state.lab;
  const char* none = state.results.lab.file.empty() ? "Choose an exercise" : "No exercise";
  if (lab.homework) none = "The scene's assignment";
  ImGui::SetNextItemWidth(width);
  if (!ImGui::BeginCombo("##exercise", lab.exercise != nullptr ? lab.exercise->title : none,
                         ImGuiComboFlags_HeightLarge)) {
    mark(state, "exercise");
    explain("Each has a file of its own, which is as you left it.");
    return;
  }
  for (const Exercise& exercise : exercises()) {
    if (ImGui::Selectable(exercise.title, &exercise == lab.exercise)) {
      state.commands.push(command::OpenExercise{&exercise});
    }
    mark(state, exercise.title);
  }
  if (state.frame.closing_menus) ImGui::CloseCurrentPopup();
  ImGui::EndCombo();
}

void draw_file_menu(State& state, float width) {
  Lab& lab = state.lab;
  if (button(state, "Files…", width, "Open or save a kernel, or check another program's result.")) {
    ImGui::OpenPopup("lab files");
  }
  if (!ImGui::BeginPopup("lab files")) return;
  const auto item = [&](const char* title, bool enabled = true) {
    const bool chosen = ImGui::MenuItem(title, nullptr, false, enabled);
    mark(state, title);
    return chosen;
  };
  if (item("Open a kernel…")) state.dialog.ask_to_open();
  if (item("Save the kernel as…", !state.results.lab.file.empty())) {
    state.dialog.ask_to_save(FileKind::kKernel);
  }
  if (item("Start the exercise over", !lab.starter().empty() && !state.results.lab.file.empty())) {
    state.commands.push(command::StartOver{});
  }
  ImGui::Separator();
  if (item("Check a result file…")) state.dialog.ask_to_open(Opening::kLabResult);
  if (item("Stop checking the file", lab.watches_result())) {
    lab.result_file.clear();
    if (!state.results.lab.unagreed) state.commands.push(command::RunKernel{});
  }
  if (state.frame.closing_menus) ImGui::CloseCurrentPopup();
  ImGui::EndPopup();
}

void draw_run_choice(State& state) {
  constexpr std::array kTitles{"Its kernel, on the picture", "The whole program"};
  constexpr std::array kHelp{
      "Leave the host's code out, and check the kernel against the filters at the left.",
      "Run main in the simulator, and see each launch's buffers."};
  const float width = share_of_line(kTitles.size());
  for (const bool whole : {true, false}) {
    if (!whole) ImGui::SameLine();
    const char* const title = kTitles.at(whole ? 1 : 0);
    if (choice_button(title, state.lab.as_program == whole, width) && !state.results.lab.unagreed) {
      state.lab.as_program = whole;
      state.commands.push(command::RunKernel{});
    }
    mark(state, title);
    explain(kHelp.at(whole ? 1 : 0));
  }
}

void draw_top(State& state) {
  const Lab& lab = state.lab;
  const float small = std::min(em(5.5F), share_of_line(4));
  const float gap = ImGui::GetStyle().ItemSpacing.x;
  draw_exercise_choice(state, ImGui::GetContentRegionAvail().x - (2 * (small + gap)));
  ImGui::SameLine();
  draw_file_menu(state, small);
  ImGui::SameLine();
  ImGui::BeginDisabled(state.results.lab.file.empty());
  if (choice_button(
          "Run",
          state.results.lab.unrun || !(state.document.settings.own || state.results.lab.program),
          small)) {
    state.commands.push(command::RunKernel{});
  }
  ImGui::EndDisabled();
  mark(state, "Run");
  explain("Save, compile and run: Ctrl+Enter, or Ctrl+S in the editor.");
  if (state.results.lab.has_main && !lab.watches_result()) draw_run_choice(state);
  if (lab.homework && !lab.homework->task.empty()) paragraph(kPlain, lab.homework->task.c_str());
  if (lab.exercise == nullptr || state.results.lab.program) return;
  paragraph(kPlain, lab.exercise->task);
  if (lab.exercise->is_set_by(state.document.settings)) return;
  paragraph(kWarning, "The filters at the left now ask for something else.");
  if (button(state, "Use the exercise's filters", share_of_line(1), "They say what is right.")) {
    Settings settings = lab.exercise->settings();
    settings.own = state.document.settings.own;
    state.adopt(settings);
  }
}

void draw_welcome(State& state) {
  paragraph(kPlain,
            "Write a CUDA kernel, see it on the picture, and learn why it is wrong. Without an "
            "NVIDIA card, a simulator runs it.");
  const float width = share_of_line(2);
  for (const Exercise& exercise : exercises()) {
    if ((&exercise - exercises().data()) % 2 == 1) ImGui::SameLine();
    if (button(state, exercise.title, width, exercise.task)) {
      state.commands.push(command::OpenExercise{&exercise});
    }
  }
  paragraph(kQuiet,
            "Drop a .cu file of your own on the window: a kernel, or a whole program. Files… also "
            "checks another program's picture.");
}

void draw_file_line(const State& state, const std::string& path, const char* status) {
  const float right = ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x;
  const float width = ImGui::CalcTextSize(status).x;
  path_line(path, ImGui::GetContentRegionAvail().x - width - em(1), kQuiet);
  ImGui::SameLine();
  ImGui::SetCursorPosX(right - width);
  coloured(state.results.lab.unrun ? kPlain : kQuiet, status);
}

const char* status_of(const State& state) {
  if (state.results.lab.building) return "compiling…";
  if (state.results.lab.unagreed) return "not run";
  if (state.results.lab.unrun) return "Ctrl+Enter runs it";
  return state.results.lab.unsaved ? "not saved" : "saved";
}

void draw_question(State& state) {
  paragraph(kWarning,
            "The scene names this kernel. It is a program, and would run with your rights: read it "
            "first, and run it only if you trust it.");
  if (state.lab.has_answer_kernel()) {
    paragraph(kWarning, "So would the kernel in the scene's file that makes the right answer.");
  }
  const float width = share_of_line(2);
  if (button(state, "Run this kernel", width, "Compile it and run it.")) {
    state.commands.push(command::RunKernel{});
  }
  ImGui::SameLine();
  if (button(state, "Use the built-in filters", width, "Leave it unrun.",
             state.document.settings.own)) {
    state.document.settings.own = false;
  }
}

}  // namespace

void draw_lab_tab(State& state) {
  const Lab& lab = state.lab;
  draw_top(state);
  if (lab.watches_result()) {
    draw_file_line(state, lab.result_file, "watched");
    draw_lab_findings(state);
    return;
  }
  if (state.results.lab.file.empty()) {
    draw_welcome(state);
    return;
  }
  if (state.results.lab.unagreed) draw_question(state);
  if (!state.results.lab.file_problem.empty()) {
    paragraph(kWarning, state.results.lab.file_problem.c_str());
  }
  if (!state.results.lab.editable) {
    paragraph(kQuiet, "This editor would change some of the file's characters, so use your own.");
  }
  const float below = state.results.lab.program
                          ? 0.55F * ImGui::GetContentRegionAvail().y
                          : std::min(em(18), 0.5F * ImGui::GetContentRegionAvail().y);
  draw_editor(state, narrow_window() ? em(14) : ImGui::GetContentRegionAvail().y - below);
  draw_file_line(state, state.results.lab.file, status_of(state));
  if (narrow_window()) {
    draw_lab_findings(state);
    return;
  }
  ImGui::BeginChild("findings");
  draw_lab_findings(state);
  ImGui::EndChild();
}

}  // namespace gridlens::ui
