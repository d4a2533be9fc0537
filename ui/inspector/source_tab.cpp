// The kernels' source, from the very files that were compiled.
#include <algorithm>

#include "assets/embedded.hpp"
#include "gpu/core/teaching.hpp"
#include "ui/inspector/tabs.hpp"
#include "ui/widgets/code.hpp"

namespace gridlens::ui {
namespace {

/// A teaching kernel with the comment above it.
std::string_view kernel_in(std::string_view file, const char* function) {
  const std::size_t name = file.find(Text("void {}(", function).c_str());
  const std::size_t gap = file.rfind("\n\n", name);
  const std::size_t first = gap == std::string_view::npos ? 0 : gap + 2;
  return file.substr(first, file.find("\n}\n", name) + 3 - first);
}

/// A part of a file, with its lines' numbers.
void draw_lines(std::string_view file, std::string_view text) {
  int number = 1 + static_cast<int>(std::count(file.begin(), text.begin(), '\n'));
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, std::round(em(0.15F))});
  while (!text.empty()) {
    const std::size_t length = std::min(text.find('\n'), text.size());
    code_line(number++, text.substr(0, length));
    text.remove_prefix(std::min(length + 1, text.size()));
  }
  ImGui::PopStyleVar();
}

void draw_file_choice(State& state, const KernelSource& source) {
  const Text own("{}, in {}", source.function, source.file);
  label("Show");
  if (ImGui::BeginCombo("##file",
                        state.view.source_file.empty() ? own : Text("{}", state.view.source_file),
                        ImGuiComboFlags_HeightLarge)) {
    if (ImGui::Selectable(own, state.view.source_file.empty())) state.view.source_file = {};
    for (const Embedded& file : embedded_files()) {
      if (file.name.starts_with("gpu/filters/") &&
          ImGui::Selectable(Text("{}", file.name), state.view.source_file == file.name)) {
        state.view.source_file = file.name;
      }
    }
    if (state.frame.closing_menus) ImGui::CloseCurrentPopup();
    ImGui::EndCombo();
  }
  mark(state, "file");
  explain(
      "The kernel that runs, or any file of kernels. teaching_support.cuh has Sum and "
      "mean.");
}

}  // namespace

void draw_source_tab(State& state) {
  const Pass& pass = state.studied();
  const KernelSource source = pass.source;
  heading("SOURCE");
  if (!require_launch(state)) return;
  draw_pass_choice(state);
  if (pass.runs_user_kernel()) {
    paragraph(kQuiet, "Your kernel, as it last ran. The Lab edits it.");
    ImGui::BeginChild("own code", {0, narrow_window() ? em(20) : 0}, {},
                      ImGuiWindowFlags_HorizontalScrollbar);
    draw_source_diagram(state);
    ImGui::EndChild();
    return;
  }
  draw_file_choice(state, source);
  draw_open_in_lab(state);
  if (!state.results.device.teaches()) {
    paragraph(kQuiet, "This is what CUDA would run. The CPU is running kernels of its own.");
  }

  const bool own = state.view.source_file.empty();
  const std::string_view file = embedded(own ? source.file : state.view.source_file);
  const std::string_view text = own && pass.teaching() ? kernel_in(file, source.function) : file;

  ImGui::PushID(static_cast<const void*>(&text.front()));  // Each text has its own scroll.
  ImGui::BeginChild("code", {0, narrow_window() ? em(20) : 0}, {},
                    ImGuiWindowFlags_HorizontalScrollbar);
  draw_lines(file, text);
  ImGui::EndChild();
  ImGui::PopID();
}

bool draw_source_diagram(State& state) {
  const Pass& pass = state.studied();
  if (!pass.teaching()) return false;
  const bool own = pass.runs_user_kernel();
  const std::string_view file = own ? state.results.lab.built_text : embedded(pass.source.file);
  draw_lines(file, own ? file : kernel_in(file, pass.source.function));
  return true;
}

}  // namespace gridlens::ui
