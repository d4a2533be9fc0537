#pragma once

#include <span>

#include "gpu/filters/grey/principal_axis.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {

/// Colours as points in space, with green up. A drag turns it.
class ColourPlot {
 public:
  /// Takes up the rest of the line. It shows what is within `reach` of `centre`.
  ColourPlot(State& state, float height, Colour centre, float reach);
  ColourPlot(const ColourPlot&) = delete;
  ColourPlot& operator=(const ColourPlot&) = delete;
  ~ColourPlot() { ImGui::PopClipRect(); }

  /// From black to white, with its three axes named.
  void cube(float white) const;
  void line(Colour from, Colour to, ImU32 colour, float thickness) const;
  /// Through the axis' mean and across the whole plot.
  void line(const Axis& axis, double unit) const;
  void dot(Colour place, Rgba colour, float radius, bool ringed) const;
  void square(Colour place, Rgba colour, float radius) const;

 private:
  [[nodiscard]] ImVec2 on_screen(Colour place) const;

  Colour centre_;
  float reach_;
  float turn_;
  float scale_;
  ImVec2 middle_;
};

inline ImU32 to_colour(Rgba c) { return IM_COL32(c.r, c.g, c.b, 255); }

}  // namespace gridlens::ui
