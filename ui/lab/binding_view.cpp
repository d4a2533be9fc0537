// What the user's kernel is given, and the controls that change it.
#include <imgui_stdlib.h>

#include "gpu/core/support/parse.hpp"
#include "ui/inspector/tabs.hpp"

namespace gridlens::ui {
namespace {

/// Returns whether another is chosen.
bool draw_kernel_choice(State& state) {
  const LabResults& lab = state.results.lab;
  bool changed = false;
  label("Kernel");
  if (ImGui::BeginCombo("##entry", lab.build && !has_errors(lab.diagnostics)
                                       ? lab.build->entry.c_str()
                                       : "Choose one")) {
    for (const std::string& name : lab.kernels) {
      if (ImGui::Selectable(name.c_str())) {
        state.lab.flags = {.entry = name};
        changed = true;
      }
      mark(state, name.c_str());
    }
    if (state.frame.closing_menus) ImGui::CloseCurrentPopup();
    ImGui::EndCombo();
  }
  mark(state, "entry");
  return changed;
}

/// An empty field leaves it to the file, and to gridlens.
bool draw_flag(State& state, const KernelFlags& used, const KernelFlag& flag,
               const std::string& taken) {
  const std::vector<std::string> words = used.words();
  const auto name = std::ranges::find(words, fmt::format("--{}", flag.name));
  std::string text = name != words.end() && taken.empty() ? name[1] : taken;
  label(Text("--{}", flag.name));
  const bool entered = text_field(state, flag.name, text, flag.value_name);
  explain(flag.help);
  if (!entered) return false;
  try {
    trimmed(text).empty() ? flag.clear(state.lab.flags) : flag.set(state.lab.flags, text);
  } catch (const UsageError& error) {
    state.notices.error(error.what());
    return false;
  }
  return true;
}

}  // namespace

bool text_field(State& state, const char* name, std::string& text, const char* hint) {
  // Dear ImGui has the text while it is typed, and gives it back only when it changes.
  static std::string typed;
  std::string shown = text;
  if (ImGui::InputTextWithHint(Text("##{}", name), hint, &shown)) typed = shown;
  mark(state, name);
  if (!ImGui::IsItemDeactivatedAfterEdit() || typed == text) return false;
  text = typed;
  return true;
}

void draw_binding(State& state) {
  const LabResults& lab = state.results.lab;
  const KernelBuild* const build =
      lab.build && !has_errors(lab.diagnostics) ? &*lab.build : nullptr;
  if (build != nullptr && !build->binding.lab_signature) {
    std::string taken = build->binding.text();
    for (std::size_t at = 0; (at = taken.find(',', at)) != std::string::npos;) {
      taken.insert(++at, " ");
    }
    paragraph(
        kQuiet,
        fmt::format("{} gets {}{}.", build->entry, taken, build->binding.grid.remark()).c_str());
  }
  bool changed = lab.kernels.size() > 1 && draw_kernel_choice(state);
  const bool open =
      ImGui::TreeNodeEx("Change the binding or the grid", ImGuiTreeNodeFlags_NoTreePushOnOpen);
  mark(state, "binding");
  if (open) {
    const KernelFlags used =
        build != nullptr ? state.lab.flags.over(build->flags) : state.lab.flags;
    for (const KernelFlag& flag : kernel_flags()) {
      const bool binds = std::string_view(flag.name) == "bind" && build != nullptr;
      changed = draw_flag(state, used, flag, binds ? build->binding.text() : "") || changed;
    }
    if (button(state, "Keep these in the file", share_of_line(1),
               "Add a // gridlens: line at its end.",
               !state.lab.flags.words().empty() && lab.editable)) {
      state.lab.text +=
          fmt::format("{}{}\n", state.lab.text.ends_with('\n') ? "" : "\n", state.lab.flags.line());
      state.lab.flags = {};
      state.lab.replaced = changed = true;
    }
  }
  if (changed) state.commands.push(command::RunKernel{});
}

}  // namespace gridlens::ui
