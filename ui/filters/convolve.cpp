// A matrix as a grid of fields.
#include "gpu/filters/convolve/convolve.hpp"
#include <numeric>
#include "gpu/core/support/error.hpp"
#include "ui/filters/filter_view.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

using filters::convolve::kMaxWeight;
using filters::convolve::kPresets;
using filters::convolve::Matrix;
using filters::convolve::parse_matrix;
using filters::convolve::Values;

void draw_presets(State& state, Matrix& matrix) {
  static const std::array kMatrices = [] {
    std::array<Matrix, kPresets.size()> all{};
    std::ranges::transform(kPresets, all.begin(),
                           [](const auto& preset) { return parse_matrix(preset.name); });
    return all;
  }();
  std::array<const char*, kPresets.size() + 1> titles{};
  *std::ranges::transform(kPresets, titles.begin(), &filters::convolve::Preset::title).out =
      "Your own";
  auto index = static_cast<std::size_t>(std::ranges::find(kMatrices, matrix) - kMatrices.begin());
  label("Matrix", em(3.8F));
  if (combo(state, "matrix", index, titles, "One to start from.") && index < kMatrices.size()) {
    matrix = kMatrices.at(index);
  }
  ImGui::SameLine();
  if (!button(state, "Paste", share_of_line(1),
              "Rows of numbers, from a spreadsheet, a book or a program.")) {
    return;
  }
  try {
    const char* const text = ImGui::GetClipboardText();
    matrix = parse_matrix(text != nullptr ? text : "");
  } catch (const UsageError& error) {
    state.notices.error(fmt::format("The clipboard holds no matrix: {}", error.what()));
  }
}

/// The numbers stay about the centre.
void draw_size(State& state, Matrix& matrix) {
  Size size = matrix.size;
  label("Size");
  if (!size_fields(state, "Matrix", size, 1, filters::convolve::kMaxSide,
                   "Columns and rows: odd, and at most 15.")) {
    return;
  }
  if (size.width % 2 == 0 || size.height % 2 == 0) {
    state.notices.error("A matrix's sides must be odd, so that it has a centre");
    return;
  }
  Matrix resized{size, {}, matrix.divisor};
  for (int i = 0; i < size.area(); ++i) {
    const Index at{(i % size.width) - (size.width / 2), (i / size.width) - (size.height / 2)};
    resized.numbers(at.x, at.y) = matrix.numbers(at.x, at.y);
  }
  matrix = resized;
}

/// A wide one scrolls.
void draw_grid(State& state, Matrix& matrix) {
  const auto [columns, rows] = matrix.size;
  const float gap = std::round(em(0.12F));
  const float room = ImGui::GetContentRegionAvail().x;
  const float fitting = std::floor(((room + gap) / static_cast<float>(columns)) - gap);
  const float width = std::max(fitting, em(2));
  const float height = (static_cast<float>(rows) * (ImGui::GetFrameHeight() + gap)) +
                       (width > fitting ? ImGui::GetStyle().ScrollbarSize : 0);
  ImGui::BeginChild("numbers", {room, height}, false, ImGuiWindowFlags_HorizontalScrollbar);
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {gap, gap});
  ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {em(0.2F), ImGui::GetStyle().FramePadding.y});
  for (int i = 0; i < columns * rows; ++i) {
    const Index at{i % columns, i / columns};
    if (at.x > 0) ImGui::SameLine();
    const bool centre = (2 * i) + 1 == columns * rows;
    ImGui::PushStyleColor(ImGuiCol_Text, centre ? kAccent : kPlain);
    cell_field(state, Text("Row {}, column {}", at.y + 1, at.x + 1),
               matrix.numbers(at.x - (columns / 2), at.y - (rows / 2)), kMaxWeight, width);
    ImGui::PopStyleColor();
  }
  ImGui::PopStyleVar(2);
  ImGui::EndChild();
}

void draw_divisor(State& state, Matrix& matrix) {
  const auto usable = [](double divisor) {
    return std::abs(divisor) >= 1 / kMaxWeight && std::abs(divisor) <= kMaxWeight;
  };
  double divisor = matrix.divisor;
  label("Divide by");
  decimal_field(state, "Divisor", divisor, -kMaxWeight, kMaxWeight);
  const double sum =
      std::round(std::reduce(matrix.numbers.numbers.begin(), matrix.numbers.numbers.end()) * 1e9) /
      1e9;
  ImGui::SameLine();
  if (button(state, "Their sum", share_of_line(1),
             "With the numbers' sum as the divisor, a flat picture stays as it is.",
             usable(sum) && sum != divisor)) {
    divisor = sum;
  }
  if (usable(divisor)) {
    matrix.divisor = divisor;
  } else {
    state.notices.error("The divisor cannot be 0");
  }
}

bool draw_controls(State& state, Step& step, Size /*input*/) {
  Matrix matrix = *step.as<Values>().matrix;
  draw_presets(state, matrix);
  draw_size(state, matrix);
  draw_grid(state, matrix);
  draw_divisor(state, matrix);
  if (matrix == *step.as<Values>().matrix) return false;
  step.values = Values::of(matrix);
  return true;
}

}  // namespace

constexpr FilterView filter_view::convolve{draw_controls};

}  // namespace gridlens::ui
