// A result that is an array, beside the right one.
#include <algorithm>
#include <cmath>

#include "ui/inspector/tabs.hpp"

namespace gridlens::ui {
namespace {

Text value_text(double value) {
  return std::isnan(value) ? Text("not written") : Text("{:.15g}", value);
}

/// A bar for each element. One that passes the top, or was never written, has the whole height.
void draw_bars(const ArrayPair& arrays, bool own, ImVec2 at, ImVec2 size, double top) {
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled(at, {at.x + size.x, at.y + size.y}, kCanvas);
  const std::vector<double>& values = own ? arrays.got : arrays.right;
  const float pitch = size.x / static_cast<float>(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    const bool wrong = own && !arrays.is_right(i);
    const bool unwritten = std::isnan(values[i]);
    const auto share = static_cast<float>(unwritten ? 1 : std::clamp(values[i] / top, 0., 1.));
    const float left = at.x + (pitch * static_cast<float>(i));
    ImU32 colour = own ? kGood : kQuiet;
    if (wrong) colour = unwritten ? with_alpha(kOther, 120) : kWarning;
    // A wrong zero shows too.
    draw.AddRectFilled({left, at.y + size.y - std::max(share * size.y, wrong ? em(0.15F) : 0)},
                       {left + pitch, at.y + size.y}, colour);
  }
  draw.AddText({at.x + em(0.3F), at.y + em(0.1F)}, kPlain, own ? "Yours" : "Right");
}

}  // namespace

void draw_arrays(const ArrayPair& arrays) {
  if (arrays.got.size() == 1) {
    columns("", "Yours", "Right", "", kQuiet);
    columns(Text("{}[0]", arrays.name), value_text(arrays.got[0]), value_text(arrays.right[0]),
            "The sum of the picture's greys.", arrays.is_right(0) ? kGood : kWarning);
    return;
  }
  const float gap = ImGui::GetStyle().ItemSpacing.x;
  const ImVec2 size{share_of_line(2), em(5)};
  const ImVec2 at = drawing_area(size.y);
  const double top = 1.3 * std::max(std::ranges::max(arrays.right), 1.);
  draw_bars(arrays, true, at, size, top);
  draw_bars(arrays, false, {at.x + size.x + gap, at.y}, size, top);
  if (!ImGui::IsItemHovered()) return;
  const float along =
      std::fmod(std::max(ImGui::GetIO().MousePos.x - at.x, 0.F), size.x + gap) / size.x;
  const auto index =
      std::min(static_cast<std::size_t>(along * static_cast<float>(arrays.got.size())),
               arrays.got.size() - 1);
  explain(Text("{}[{}]: yours is {}, and the right one {}.", arrays.name, index,
               value_text(arrays.got[index]), value_text(arrays.right[index])));
}

}  // namespace gridlens::ui
