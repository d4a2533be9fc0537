// The slider and the playback of an animation's frames, or a file's pages.
#include "ui/panels/panels.hpp"
#include "ui/platform/fonts.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {

float layer_bar_height(const State& state) {
  if (state.view.layers.count < 2 || state.view.full_screen) return 0;
  return std::round(ImGui::GetFrameHeight() + (2 * ImGui::GetStyle().WindowPadding.y));
}

void draw_layer_bar(State& state) {
  Layers& layers = state.view.layers;
  if (button(state, layers.playing ? "Pause" : "Play", em(3.8F),
             "Space does the same. The comma and the full stop step back and on.")) {
    layers.playing = !layers.playing;
  }
  ImGui::SameLine();
  ImGui::SetNextItemWidth(std::max(
      ImGui::GetContentRegionAvail().x - field_width() - ImGui::GetStyle().ItemSpacing.x, em(2)));
  int position = layers.wanted + 1;
  const auto index = static_cast<std::size_t>(layers.wanted);
  const Text name = index < layers.names.size() ? Text(" · {}", layers.names[index]) : Text("");
  need_letters(name.c_str());
  const Text words("layer {} (0–{}){}{}", layers.wanted, layers.count - 1, name,
                   layers.delay_ms > 0 ? Text(" · {} ms", layers.delay_ms) : Text(""));
  worded_slider("##layer", position, layers.count, words);
  if (ImGui::IsItemActive()) layers.seek(position - 1);
  mark(state, "layer slider");
  explain(
      "The frame, page or group of channels, counted from 0, and for how long the file shows it.");
  ImGui::SameLine();
  if (int typed = layers.wanted; integer_field(state, "Layer", typed, 0, layers.count - 1)) {
    layers.seek(typed);
  }
  if (ImGui::IsItemActive()) layers.playing = false;
}

}  // namespace gridlens::ui
