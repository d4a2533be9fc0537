// The memory that a block's threads work on together: how values flow through it, and what it
// holds.
#include <algorithm>
#include <bit>
#include <cmath>

#include "ui/inspector/tabs.hpp"

namespace gridlens::ui {
namespace {

using Kind = ElementType::Kind;

constexpr ImU32 kUnwritten = IM_COL32(24, 25, 29, 255);
constexpr ImU32 kResting = IM_COL32(68, 72, 82, 255);

int drawn_length(const StageArray& array, int elements) {
  return elements > 0 ? std::min(array.length, elements) : array.length;
}

const Cell& cell_of(const Stage& stage, const StageArray& array, int index) {
  return stage.cells[static_cast<std::size_t>(array.first_cell) + static_cast<std::size_t>(index)];
}

/// The arrays side by side, and the stages one under another.
class FlowChart {
 public:
  FlowChart(const BlockStages& block, int stage, int elements)
      : block_(&block),
        elements_(elements > 0 ? elements : kMostColumns),
        rows_(std::min(static_cast<int>(block.stages.size()), kMostRows)),
        first_(std::clamp(stage - (rows_ / 2), 0, static_cast<int>(block.stages.size()) - rows_)),
        row_pitch_(std::round(std::min(em(16) / static_cast<float>(rows_), em(2)))) {
    int columns = -1;
    for (const StageArray& array : block.arrays) columns += drawn_length(array, elements_) + 1;
    const float margin = em(1.5F);
    pitch_ = (ImGui::GetContentRegionAvail().x - margin) / static_cast<float>(columns);
    at_ = drawing_area(row_pitch_ * (static_cast<float>(rows_) - 0.3F));
    left_ = at_.x + margin;
  }

  void draw(int current) const {
    int source_row = first_;
    for (int index = first_; index < first_ + rows_; ++index) {
      const Stage& stage = block_->stages[static_cast<std::size_t>(index)];
      const ImU32 alpha = index > current ? 130 : 255;
      const ImU32 ink = with_alpha(index == current ? kHighlight : kPlain, alpha);
      const FontScope font(Font::kCode);
      centred_text({at_.x + em(0.6F), top_of(index) + (bar() / 2)},
                   index == current ? kHighlight : kQuiet, Text("{}", index + 1));
      // A stage that only reads leaves its room to the next one's lines.
      const bool writes = std::ranges::any_of(stage.cells, &Cell::written);
      if (!writes && index != current) continue;
      for (const StageArray& array : block_->arrays) {
        draw_row(array, index, index == current, alpha);
      }
      if (!writes || index == first_) continue;
      const float above = top_of(std::exchange(source_row, index)) + bar();
      for (const auto& [from, to] : stage.flows) {
        const std::optional<float> start = middle_of(from);
        const std::optional<float> end = middle_of(to);
        if (!start || !end) continue;
        draw_->AddLine({*start, above}, {*end, top_of(index)},
                       with_alpha(ink, pitch_ < 4 ? alpha / 2 : alpha * 3 / 4), em(0.06F));
      }
    }
  }

  [[nodiscard]] int stage_at(float y) const {
    return first_ +
           std::clamp(static_cast<int>(std::lround((y - at_.y) / row_pitch_)), 0, rows_ - 1);
  }

 private:
  static constexpr int kMostRows = 20;
  static constexpr int kMostColumns = 512;

  [[nodiscard]] float bar() const { return std::round(0.3F * row_pitch_); }
  [[nodiscard]] float top_of(int stage) const {
    return std::round(at_.y + em(0.2F) + (row_pitch_ * static_cast<float>(stage - first_)));
  }
  /// Nothing for a cell that is not drawn.
  [[nodiscard]] std::optional<float> middle_of(int cell) const {
    int column = 0;
    for (const StageArray& array : block_->arrays) {
      const int index = cell - array.first_cell;
      const int length = drawn_length(array, elements_);
      if (index >= 0 && index < length) {
        return left_ + (pitch_ * (static_cast<float>(column + index) + 0.5F));
      }
      column += length + 1;
    }
    return std::nullopt;
  }

  void draw_row(const StageArray& array, int index, bool current, ImU32 alpha) const {
    const Stage& stage = block_->stages[static_cast<std::size_t>(index)];
    const float gap = pitch_ >= 4 ? 1 : 0;
    for (int i = 0; i < drawn_length(array, elements_); ++i) {
      const Cell& cell = cell_of(stage, array, i);
      ImU32 colour = cell.known ? kResting : kUnwritten;
      if (cell.read && current) colour = kAccent;
      if (cell.written) colour = current ? kHighlight : kPlain;
      const float left = middle_of(array.first_cell + i).value_or(0) - (pitch_ / 2);
      draw_->AddRectFilled({std::round(left), top_of(index)},
                           {std::round(left + pitch_) - gap, top_of(index) + bar()},
                           with_alpha(colour, alpha));
    }
  }

  const BlockStages* block_;
  int elements_, rows_, first_;
  float row_pitch_, pitch_, left_;
  ImVec2 at_;
  ImDrawList* draw_ = ImGui::GetWindowDrawList();
};

Text value_text(const ElementType& type, const Cell& cell) {
  if (!cell.known) return Text("·");
  if (type.kind == Kind::kPixel) {
    const auto [r, g, b, a] = std::bit_cast<Rgba>(static_cast<u32>(cell.bits));
    return type.bytes == sizeof(Rgba) ? Text("{} {} {} {}", r, g, b, a) : Text("{} {} {}", r, g, b);
  }
  if (type.kind == Kind::kPair) {
    return Text("{}–{}", type.halves(cell.bits).first, type.halves(cell.bits).second);
  }
  return type.kind == Kind::kReal ? Text("{:.6g}", type.number(cell.bits))
                                  : Text("{:.0f}", type.number(cell.bits));
}

/// A pixel has its own colour. A number is the lighter the greater it is.
ImU32 shade_of(const ElementType& type, const Cell& cell, double greatest) {
  if (!cell.known) return kUnwritten;
  if (type.kind == Kind::kPixel) return with_alpha(static_cast<ImU32>(cell.bits), 255);
  const double share = type.number(cell.bits) / greatest;
  const auto grey = static_cast<ImU32>(45 + (share > 0 ? 130 * std::min(share, 1.) : 0));
  return IM_COL32(grey, grey, grey, 255);
}

/// How an array's elements lie in rows.
struct CellGrid {
  int columns;
  ImVec2 size;  ///< Of a cell.
  bool numbered;
};

CellGrid grid_for(const StageArray& array, const Stage& stage, int length, bool as_tile) {
  constexpr int kMostNumberedRows = 8;
  const float width = ImGui::GetContentRegionAvail().x;
  if (array.type.kind != Kind::kPixel && length <= kMostNumberedRows * 16) {
    float widest = em(1);
    for (int i = 0; i < length; ++i) {
      widest =
          std::max(widest, ImGui::CalcTextSize(value_text(array.type, cell_of(stage, array, i))).x);
    }
    const auto fitting = static_cast<unsigned>(std::max(width / (widest + em(0.5F)), 1.F));
    const int columns = std::min(static_cast<int>(std::bit_floor(fitting)), 16);
    if (ceil_div(length, columns) <= kMostNumberedRows) {
      return {
          columns, {std::floor(width / static_cast<float>(columns)), std::round(em(1.35F))}, true};
    }
  }
  const int columns = as_tile && array.row_length > 0 ? array.row_length : kWarpSize;
  const float side =
      std::min({width / static_cast<float>(columns),
                em(as_tile ? 22 : 9) / static_cast<float>(ceil_div(length, columns)), em(1.5F)});
  const float whole = side >= 2 ? std::floor(side) : side;
  return {columns, {whole, whole}, false};
}

/// A written cell is framed. One that is only read has a bar at its foot.
void draw_cell(ImVec2 at, ImVec2 size, const Cell& cell, ImU32 fill) {
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  const float gap = size.x >= 4 ? 1 : 0;
  const ImVec2 last{at.x + size.x - gap, at.y + size.y - gap};
  const float rim = std::max(std::round(size.y / 14), 1.F);
  if (cell.written && size.x >= 6) {
    draw.AddRectFilled(at, last, kHighlight);
    draw.AddRectFilled({at.x + rim, at.y + rim}, {last.x - rim, last.y - rim}, fill);
    return;
  }
  draw.AddRectFilled(at, last, fill);
  if (cell.read && size.x >= 6) draw.AddRectFilled({at.x, last.y - rim - 1}, last, kAccent);
}

}  // namespace

std::optional<int> draw_flows(const BlockStages& block, int stage, int elements) {
  const FlowChart chart(block, stage, elements);
  const bool clicked = ImGui::IsItemClicked();
  explain(
      "Each row is the memory after a stage. Lines lead from what a thread has read to what it has "
      "written. A click goes to a stage.");
  chart.draw(stage);
  return clicked ? std::optional(chart.stage_at(ImGui::GetIO().MousePos.y)) : std::nullopt;
}

void draw_cells(const StageArray& array, const Stage& stage, int elements, bool as_tile) {
  const int length = drawn_length(array, elements);
  const auto cells =
      std::span(stage.cells)
          .subspan(static_cast<std::size_t>(array.first_cell), static_cast<std::size_t>(length));
  const bool all_written = std::ranges::all_of(cells, &Cell::written);
  const bool all_read =
      std::ranges::all_of(cells, [](const Cell& cell) { return cell.read && !cell.written; });
  const char* const use = all_read ? ", all read in this stage" : "";
  paragraph(kQuiet, Text("{}[{}] to [{}], in {} memory{}", array.name, array.first_element,
                         array.first_element + length - 1, name_of(array.space, kSpaceNames),
                         all_written ? ", all written in this stage" : use));
  // Frames would hide a tile's pixels, and what is not written is dark anyway.
  const bool marked = !all_written && !all_read && (!as_tile || array.type.kind != Kind::kPixel);
  std::optional<FontScope> font(Font::kCode);
  const auto [columns, size, numbered] = grid_for(array, stage, length, as_tile);
  const ImVec2 corner = drawing_area(size.y * static_cast<float>(ceil_div(length, columns)));
  double greatest = 1e-30;
  for (int i = 0; i < length; ++i) {
    const double number = array.type.number(cell_of(stage, array, i).bits);
    if (std::isfinite(number)) greatest = std::max(greatest, number);
  }
  std::optional<int> pointed;
  for (int i = 0; i < length; ++i) {
    const Cell& cell = cell_of(stage, array, i);
    const int row = i / columns;
    const ImVec2 at{corner.x + (size.x * static_cast<float>(i % columns)),
                    corner.y + (size.y * static_cast<float>(row))};
    draw_cell(at, size, marked ? cell : Cell{},
              numbered ? IM_COL32(44, 47, 54, 255) : shade_of(array.type, cell, greatest));
    if (numbered) {
      centred_text({at.x + (size.x / 2), at.y + (size.y / 2) - 1},
                   cell.written || cell.read ? kPlain : kQuiet, value_text(array.type, cell));
    }
    if (ImGui::IsMouseHoveringRect(at, {at.x + size.x, at.y + size.y})) pointed = i;
  }
  font.reset();
  if (pointed) {
    const Cell& cell = cell_of(stage, array, *pointed);
    explain(Text("{}[{}]: {}", array.name, array.first_element + *pointed,
                 cell.known ? value_text(array.type, cell) : Text("not yet written")));
  }
  if (!marked) return;
  legend(kHighlight, "written in this stage", false);
  legend(kAccent, "read");
}

}  // namespace gridlens::ui
