#include <imgui.h>
#include <cmath>

#include "gpu/filters/channels/channels.hpp"
#include "ui/filters/filter_view.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

bool draw_controls(State& state, Step& step, Size /*input*/) {
  constexpr std::array kLetters{"R", "G", "B"};
  label("Keep");
  bool changed = false;
  for (std::size_t c = 0; bool& kept : step.as<filters::channels::Values>().kept) {
    if (c > 0) ImGui::SameLine(0, em(0.8F));
    changed = switch_control(state, kLetters[c], kLetters[c], kept,
                             "A channel that is not ticked becomes zero.") ||
              changed;
    ++c;
  }
  return changed;
}

}  // namespace

constexpr FilterView filter_view::channels{draw_controls};

}  // namespace gridlens::ui
