#include <algorithm>
#include <cmath>

#include "ui/panels/panels.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

constexpr std::array kColours{IM_COL32(235, 110, 30, 255), kGood, kAccent};
constexpr std::array kLetters{"R", "G", "B"};

/// The two ends do not set the scale: clipped black or white would flatten all the rest.
u32 scale_of(const Histogram& histogram) {
  u32 most = 0;
  for (const auto& counts : histogram) {
    most = std::max(most, *std::max_element(counts.begin() + 1, counts.end() - 1));
  }
  return std::max(most, 1U);
}

bool is_grey(const Histogram& histogram) {
  return histogram[0] == histogram[1] && histogram[1] == histogram[2];
}

}  // namespace

void draw_counts(const Histogram& histogram, const Rect& plot) {
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const double most = scale_of(histogram);
  const double step = plot.width() / 256;
  const bool grey = is_grey(histogram);
  for (std::size_t c = 0; c < (grey ? 1U : 3U); ++c) {
    const ImU32 colour = grey ? kPlain : kColours[c];
    double last = plot.bottom;
    for (std::size_t code = 0; code < 256; ++code) {
      const double left = plot.left + (static_cast<double>(code) * step);
      const double top =
          plot.bottom - std::ceil(plot.height() * std::min(histogram[c][code] / most, 1.));
      draw.AddRectFilled(to_vec({left, top}), to_vec({left + step, plot.bottom}),
                         with_alpha(colour, 60));
      if (top < plot.bottom || last < plot.bottom) {
        draw.AddRectFilled(to_vec({left, std::min(top, last)}),
                           to_vec({left + step, std::max(top, last) + 1}), colour);
      }
      last = top;
    }
  }
}

void draw_histogram(State& state) {
  if (!state.results.histogram) return;
  const Histogram& histogram = *state.results.histogram;
  const Rect& canvas = state.frame.canvas;
  const double padding = std::round(em(0.5F));
  const double width = std::min<double>(std::round(em(16)), canvas.width() - (4 * padding));
  const Point corner{canvas.right - (2 * padding), canvas.bottom - padding - std::round(em(1.5F))};
  const Rect plot{corner.x - width, corner.y - std::round(em(4.5F)), corner.x, corner.y};
  if (width < em(6) || plot.top < canvas.top) return;
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled(to_vec({plot.left - padding, plot.top - padding}),
                     to_vec({plot.right + padding, canvas.bottom - padding}), kCard, em(0.25F));
  draw_counts(histogram, plot);
  state.frame.landmarks.push_back({{"histogram"}, plot});

  const double line = plot.bottom + em(0.25F);
  draw.AddText(to_vec({plot.left, line}), kQuiet, "0");
  draw.AddText(to_vec({plot.right - ImGui::CalcTextSize("255").x, line}), kQuiet, "255");
  for (std::size_t c = 0; c < 3; ++c) {
    draw.AddText(to_vec({std::round(plot.centre().x + em(static_cast<float>(c) - 1.3F)), line}),
                 is_grey(histogram) ? kPlain : kColours[c], kLetters[c]);
  }

  const Point pointer = to_point(ImGui::GetIO().MousePos);
  if (!ImGui::IsWindowHovered() || !plot.contains(pointer)) return;
  const auto code = static_cast<std::size_t>((pointer.x - plot.left) * 256 / plot.width());
  ImGui::BeginTooltip();
  coloured(kQuiet, Text("Filtered pixels with the code {}", code));
  for (std::size_t c = 0; c < 3; ++c) {
    coloured(kColours[c], Text("{}  {}", kLetters[c], grouped(histogram[c][code])));
  }
  ImGui::EndTooltip();
}

}  // namespace gridlens::ui
