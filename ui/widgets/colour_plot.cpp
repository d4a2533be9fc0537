#include "ui/widgets/colour_plot.hpp"

namespace gridlens::ui {

ColourPlot::ColourPlot(State& state, float height, Colour centre, float reach)
    : centre_(centre), reach_(reach), turn_(state.view.plot_turn), scale_(height / (2 * reach)) {
  const ImVec2 first = ImGui::GetCursorScreenPos();
  const ImVec2 last{first.x + ImGui::GetContentRegionAvail().x, first.y + height};
  middle_ = {(first.x + last.x) / 2, (first.y + last.y) / 2};
  ImGui::PushID(static_cast<int>(ImGui::GetCursorPosY()));
  ImGui::InvisibleButton("colours", {last.x - first.x, height});
  ImGui::PopID();
  mark(state, "colour plot");
  explain("Red, green and blue as three directions. Drag to turn it.");
  if (ImGui::IsItemActive()) state.view.plot_turn += ImGui::GetIO().MouseDelta.x / em(6);
  ImGui::GetWindowDrawList()->AddRectFilled(first, last, IM_COL32(58, 61, 68, 255), em(0.25F));
  ImGui::PushClipRect(first, last, true);
}

ImVec2 ColourPlot::on_screen(Colour place) const {
  const Colour d = within((place - centre_) * scale_, -1e4F, 1e4F);
  const float depth = (d[2] * std::cos(turn_)) - (d[0] * std::sin(turn_));
  return {middle_.x + (d[0] * std::cos(turn_)) + (d[2] * std::sin(turn_)),
          middle_.y - (0.95F * d[1]) - (0.3F * depth)};
}

void ColourPlot::cube(float white) const {
  const auto corner = [&](unsigned bits) {
    const auto part = [&](unsigned bit) { return (bits & bit) != 0 ? white : 0; };
    return Colour{part(1), part(2), part(4), 0};
  };
  for (unsigned bits = 0; bits < 8; ++bits) {
    for (const unsigned bit : {1U, 2U, 4U}) {
      if ((bits & bit) == 0) {
        line(corner(bits), corner(bits | bit), with_alpha(kQuiet, bits == 0 ? 255 : 90), 1);
      }
    }
  }
  for (unsigned c = 0; c < 3; ++c) {
    centred_text(on_screen((corner(1U << c) * 1.13F) - (0.03F * white)), kPlain,
                 std::array{"R", "G", "B"}[c]);
  }
}

void ColourPlot::line(Colour from, Colour to, ImU32 colour, float thickness) const {
  ImGui::GetWindowDrawList()->AddLine(on_screen(from), on_screen(to), colour, thickness);
}

void ColourPlot::line(const Axis& axis, double unit) const {
  const auto at = [&](double distance) {
    const auto part = [&](std::size_t c) {
      return static_cast<float>((axis.mean[c] / unit) + (distance * axis.direction[c]));
    };
    return Colour{part(0), part(1), part(2), 0};
  };
  line(at(-3 * reach_), at(3 * reach_), kHighlight, em(0.1F));
}

void ColourPlot::dot(Colour place, Rgba colour, float radius, bool ringed) const {
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const ImVec2 at = on_screen(place);
  if (!ringed) {
    draw.AddRectFilled({at.x - radius, at.y - radius}, {at.x + radius, at.y + radius},
                       to_colour(colour));
    return;
  }
  draw.AddCircleFilled(at, radius + 1, kPlain);
  draw.AddCircleFilled(at, radius, to_colour(colour));
}

void ColourPlot::square(Colour place, Rgba colour, float radius) const {
  dot(place, {86, 180, 233, 255}, radius + em(0.12F), false);
  dot(place, colour, radius, false);
}

}  // namespace gridlens::ui
