// The error's figures in the Numbers tab, and its marks on the picture.
#include "ui/filters/filter_view.hpp"
#include "ui/inspector/tabs.hpp"
#include "ui/widgets/colour_plot.hpp"

namespace gridlens::ui {
namespace {

const char* unit_of(const Errors& errors) {
  return errors.unit == ErrorUnit::kCodes ? "codes" : "ULPs";
}

void draw_unit_choice(State& state) {
  constexpr std::array<std::pair<const char*, std::optional<ErrorUnit>>, 3> kChoices{
      {{"Off", {}}, {"Codes", ErrorUnit::kCodes}, {"ULPs", ErrorUnit::kUlps}}};
  constexpr std::array kHelp{
      "Show the picture.", "Show the error in 255ths of white, on sRGB's curve.",
      "Show the error in units in the last place: steps of the working precision."};
  label("Heat map");
  const float width = share_of_line(kChoices.size());
  for (std::size_t i = 0; i < kChoices.size(); ++i) {
    const auto& [title, unit] = kChoices[i];
    if (i > 0) ImGui::SameLine();
    if (choice_button(title, state.view.look.errors == unit, width)) state.view.look.errors = unit;
    mark(state, title);
    explain(kHelp[i]);
  }
}

/// The bars stand on the heat map's scale.
void draw_bins(const Errors& errors) {
  const float width = ImGui::GetContentRegionAvail().x;
  const ImVec2 first = drawing_area(em(6.6F));
  const float foot = first.y + em(4.6F);
  const float step = width / Errors::kBins;
  const auto most = static_cast<float>(std::ranges::max(errors.histogram));
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled(first, {first.x + width, foot}, kCanvas);
  for (std::size_t i = 0; i < Errors::kBins; ++i) {
    const auto index = static_cast<float>(i);
    const float left = std::round(first.x + (index * step));
    const float right = std::round(first.x + ((index + 1) * step));
    const ImU32 colour = to_colour(heat((index + 0.5) / Errors::kBins));
    draw.AddRectFilled(
        {left, foot - std::ceil(em(4.3F) * static_cast<float>(errors.histogram[i]) / most)},
        {right, foot}, kQuiet);
    draw.AddRectFilled({left, foot + em(0.2F)}, {right, foot + em(0.7F)}, colour);
  }
  const Text top("{} {}", small_figure(errors.largest), unit_of(errors));
  draw.AddText({first.x, foot + em(0.85F)}, kQuiet, "0");
  draw.AddText({first.x + width - ImGui::CalcTextSize(top).x, foot + em(0.85F)}, kQuiet, top);

  const float pointed = std::clamp(std::floor((ImGui::GetIO().MousePos.x - first.x) / step), 0.F,
                                   Errors::kBins - 1.F);
  const double bin = errors.largest / Errors::kBins;
  explain(Text("{} whose worst channel is off by {} to {} {}.",
               number_of(errors.histogram[static_cast<std::size_t>(pointed)], "pixel"),
               small_figure(pointed * bin), small_figure((pointed + 1) * bin), unit_of(errors)));
}

void draw_oddities(const Errors& errors) {
  constexpr std::array kNames{"NaN", "infinite", "denormal"};
  for (std::size_t i = 0; i < kNames.size(); ++i) {
    legend(to_colour(kOddityColours[i]), Text("{} {}", grouped(errors.odd[i]), kNames[i]), i > 0);
    explain("The result's pixels with such a value. They have this colour in the heat map.");
  }
  if (errors.unmatched > 0) {
    paragraph(kWarning, Text("{} out of range where the reference is not, or the other way round.",
                             number_of(errors.unmatched, "pixel")));
  }
}

}  // namespace

void draw_errors(State& state) {
  heading("ERROR, FROM FLOAT64");
  draw_unit_choice(state);
  if (!state.results.numbers.errors) {
    paragraph(kQuiet,
              "How far each pixel is from the same filters in doubles, with exact weights and "
              "nothing rounded.");
    return;
  }
  draw_error_figures(state, *state.results.numbers.errors);
}

void draw_error_figures(const State& state, const Errors& errors) {
  const auto amount = [&](double value) {
    return Text("{} {}", small_figure(value), unit_of(errors));
  };
  fact("Largest", amount(errors.largest), "Of any channel of any pixel.");
  fact("Mean", amount(errors.mean), "Of all channels, without their signs.");
  fact("Bias", amount(errors.bias), "The mean with its sign: below zero, the result is too dark.");
  draw_bins(errors);
  if (state.results.numbers.result) {
    draw_oddities(errors);
  } else if (errors.unit == ErrorUnit::kUlps) {
    paragraph(kQuiet, "At 8 bits an ULP is a code.");
  }
  for (const FilterView* const view : filter_views()) view->explain_errors(state);
}

Text error_headline(const Errors& errors) {
  return Text("Error: up to {} {} (yellow) · mean {}", small_figure(errors.largest),
              unit_of(errors), small_figure(errors.mean));
}

// A lone pixel would be lost when zoomed out, so the odd ones get rings: one for those close
// together.
void mark_oddities(const Errors& errors, const Transform& view) {
  const float radius = em(0.7F);
  if (view.zoom > radius / 4) return;
  boost::container::static_vector<ImVec2, 3 * Errors::kMostListed> drawn;
  for (const auto& [place, kind] : errors.listed) {
    const ImVec2 at = to_vec(view.to_screen({place.x + 0.5, place.y + 0.5}));
    if (std::ranges::any_of(drawn, [&](ImVec2 other) {
          return std::hypot(at.x - other.x, at.y - other.y) < 2 * radius;
        })) {
      continue;
    }
    drawn.push_back(at);
    ImGui::GetWindowDrawList()->AddCircle(
        at, radius, to_colour(kOddityColours[static_cast<std::size_t>(kind)]), 16, em(0.1F));
  }
}

}  // namespace gridlens::ui
