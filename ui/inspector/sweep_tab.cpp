// A heat map of the time for each block shape.
#include <algorithm>
#include <bit>
#include <cmath>

#include "ui/inspector/tabs.hpp"

namespace gridlens::ui {
namespace {

constexpr int kSides = std::bit_width(unsigned{kMaxBlockThreads});
constexpr int kCells = kSides * (kSides + 1) / 2;
/// The ramp's end stands for this multiple of the fastest time, or more.
constexpr float kHottest = 16;

ImU32 heat_of(float multiple) { return ramp(std::log(multiple) / std::log(kHottest)); }

void draw_sweep_buttons(State& state) {
  const float width = share_of_line(3);
  if (state.results.measuring == Measuring::kSweep) {
    const int done = state.results.cells_swept;
    if (button(state, "Cancel", width, "Stop, and keep the shapes that are done.")) {
      state.commands.push(command::StopMeasuring{});
    }
    ImGui::SameLine();
    ImGui::ProgressBar(static_cast<float>(done) / kCells, {-1, 0}, Text("{} of {}", done, kCells));
    return;
  }
  if (button(state, "Measure", width,
             state.results.device.teaches()
                 ? "Time the teaching kernel with every block shape."
                 : "Measuring needs a GPU. A recording opens without one.",
             state.results.device.teaches())) {
    state.use_teaching_kernel();
    state.commands.push(command::SweepBlocks{});
  }
  ImGui::SameLine();
  draw_builtin_choice(state, "builtin:sweep-", width);
  ImGui::SameLine();
  if (button(state, "Save…", width, "As a recording or as CSV.",
             state.results.sweep.data != nullptr)) {
    state.dialog.ask_to_save(FileKind::kSweep);
  }
}

void adopt_block(State& state, Size block) {
  state.use_teaching_kernel();
  Settings settings = state.document.settings;
  settings.block = block;
  state.adopt(settings);
}

void draw_cell(State& state, const Sweep& sweep, Size block, ImVec2 at, ImVec2 size) {
  const SweepCell* const cell = sweep.find(block);
  const bool timed = cell != nullptr && cell->problem.empty();
  const float multiple = timed ? cell->time.median / sweep.fastest()->time.median : 0;
  const ImVec2 last{at.x + size.x - 1, at.y + size.y - 1};
  const ImVec2 centre{(at.x + last.x) / 2, (at.y + last.y) / 2};
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled(at, last, timed ? heat_of(multiple) : kCanvas);
  if (timed) {
    const FontScope font(Font::kCode);
    centred_text(centre, multiple < 1.5F ? IM_COL32_WHITE : IM_COL32_BLACK,
                 Text("{:.{}f}", std::min(multiple, 999.F), multiple < 9.95F ? 1 : 0));
  } else if (cell != nullptr) {
    centred_text(centre, kQuiet, "×");
  }
  if (block == state.document.settings.block) {
    draw.AddRect(at, last, IM_COL32_WHITE, 0, 0, em(0.15F));
  }

  ImGui::SetCursorScreenPos(at);
  if (ImGui::InvisibleButton(by(block), size)) adopt_block(state, block);
  if (cell == sweep.fastest() && timed) mark(state, "fastest cell");
  if (timed) {
    explain(Text("Block {}: {} ± {} ms. Click to use it.", by(block), figure(cell->time.median),
                 figure(cell->time.spread / 2)));
  } else {
    explain(
        Text("Block {}: {}.", by(block), cell != nullptr ? cell->problem.c_str() : "not timed"));
  }
}

/// In the corner that no legal block takes.
void draw_key(ImVec2 first, ImVec2 cell) {
  constexpr int kSteps = 5;
  centred_text({first.x + (cell.x * kSteps / 2), first.y + (cell.y / 2)}, kQuiet,
               "time, × the fastest");
  for (int step = 0; step < kSteps; ++step) {
    const float left = first.x + (cell.x * static_cast<float>(step));
    ImGui::GetWindowDrawList()->AddRectFilled({left, first.y + (cell.y * 1.3F)},
                                              {left + cell.x, first.y + (cell.y * 1.9F)},
                                              heat_of(static_cast<float>(1 << step)));
    centred_text({left + (cell.x / 2), first.y + (cell.y * 2.5F)}, kQuiet,
                 Text("{}{}", 1 << step, step + 1 == kSteps ? "+" : ""));
  }
}

void draw_map(State& state, const Sweep& sweep) {
  coloured(kQuiet, "blockDim.x across, blockDim.y down");
  const ImVec2 cell{std::floor(ImGui::GetContentRegionAvail().x / (kSides + 1)),
                    std::round(em(1.55F))};
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const auto place = [&](int column, int row) {
    return ImVec2{corner.x + (cell.x * static_cast<float>(column + 1)),
                  corner.y + (cell.y * static_cast<float>(row + 1))};
  };
  for (int i = 0; i < kSides; ++i) {
    const FontScope font(Font::kCode);
    for (const ImVec2 at : {place(i, -1), ImVec2{corner.x - em(0.3F), place(0, i).y}}) {
      centred_text({at.x + (cell.x / 2), at.y + (cell.y / 2)}, kQuiet, Text("{}", 1 << i));
    }
  }
  draw_key(place(6, 8), cell);
  for (int row = 0; row < kSides; ++row) {
    for (int column = 0; row + column < kSides; ++column) {
      draw_cell(state, sweep, {1 << column, 1 << row}, place(column, row), cell);
    }
  }
}

}  // namespace

void draw_sweep_tab(State& state) {
  heading("SWEEP OVER BLOCK SHAPES");
  draw_pass_choice(state);
  draw_sweep_buttons(state);
  if (!state.results.sweep.data) {
    paragraph(kQuiet,
              state.results.device.teaches()
                  ? "Measure times the kernel with each block whose sides are powers of two."
                  : "No GPU is in use. Open a built-in sweep, or a saved one with Ctrl+O.");
    return;
  }
  const Sweep& sweep = *state.results.sweep.data;
  draw_map(state, sweep);
  const auto show = [](const char* name, const SweepCell* cell) {
    if (cell == nullptr || !cell->problem.empty()) return;
    fact(name, Text("{}: {} ms", by(cell->block), figure(cell->time.median)),
         "The median of up to 15 runs of this step.");
  };
  show("Fastest block", sweep.fastest());
  show("Current block", sweep.find(state.document.settings.block));
  draw_origin(state, sweep.origin, state.results.sweep.caption, state.results.sweep.current);
}

bool draw_sweep_diagram(State& state) {
  if (!state.results.sweep.data) return false;
  draw_map(state, *state.results.sweep.data);
  paragraph(kQuiet, state.results.sweep.caption.c_str());
  return true;
}

}  // namespace gridlens::ui
