// The file's facts, in a corner of the picture.
#include <algorithm>
#include "ui/panels/panels.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {

void draw_facts(State& state) {
  if (!state.view.shows_facts || state.results.facts.empty()) return;
  const Rect& canvas = state.frame.canvas;
  const float width = std::clamp(static_cast<float>(canvas.width()) - em(1), em(12), em(22));
  ImGui::SetNextWindowPos(
      to_vec({canvas.right - em(0.5F), canvas.top + em(0.5F) + state.frame.headlines_height}),
      ImGuiCond_Always, {1, 0});
  ImGui::SetNextWindowSize({width, 0});
  ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, em(0.3F));
  ImGui::PushStyleColor(ImGuiCol_WindowBg, kCard);
  ImGui::Begin("facts", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoFocusOnAppearing);
  for (const auto& [name, value] : state.results.facts) {
    coloured(kQuiet, name);
    ImGui::SameLine(em(6.5F));
    paragraph(kPlain, value.c_str());
  }
  ImGui::End();
  ImGui::PopStyleColor();
  ImGui::PopStyleVar();
}

}  // namespace gridlens::ui
