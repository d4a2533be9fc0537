// One block from barrier to barrier: which of its warps work, and what its shared memory holds.
#include <algorithm>

#include "assets/embedded.hpp"
#include "ui/inspector/tabs.hpp"
#include "ui/widgets/code.hpp"

namespace gridlens::ui {
namespace {

/// In the order of WarpKind.
constexpr std::array kKindColours{kGood, kWarning, kOther};

int stage_shown(const State& state, const BlockStages& block) {
  return std::min(state.view.look.stage, static_cast<int>(block.stages.size()) - 1);
}

void draw_stage_choice(State& state, const BlockStages& block) {
  const auto count = static_cast<int>(block.stages.size());
  if (count < 2) return;
  int number = stage_shown(state, block) + 1;
  const float width = em(2.2F);
  label("Stage", 2 * (width + ImGui::GetStyle().ItemSpacing.x));
  bool changed =
      worded_slider("##stage", number, count, Text("{} of {}", number, block.all_stages));
  mark(state, "stage");
  explain("A stage runs from one __syncthreads() to the next.");
  for (const auto& [title, by] : {std::pair{"←", -1}, std::pair{"→", 1}}) {
    ImGui::SameLine();
    const int wanted = number + by;
    if (button(state, title, width, by < 0 ? "The stage before." : "On to the next barrier.",
               wanted >= 1 && wanted <= count)) {
      number = wanted;
      changed = true;
    }
  }
  if (changed) state.view.look.stage = number - 1;
}

void draw_element_choice(State& state, const BlockStages& block) {
  constexpr std::array kCounts{32, 64, 0};
  if (std::ranges::max(block.arrays, {}, &StageArray::length).length <= kCounts.front()) return;
  label("Elements");
  const float width = share_of_line(kCounts.size());
  for (const int count : kCounts) {
    if (count != kCounts.front()) ImGui::SameLine();
    const Text title = count > 0 ? Text("The first {}", count) : Text("All");
    if (choice_button(title, state.view.look.elements == count, width)) {
      state.view.look.elements = count;
    }
    mark(state, title);
    explain("Of each array. A few are drawn with their numbers.");
  }
}

/// A box for each warp, with a stripe for each lane.
void draw_warps(const BlockStages& block, const Stage& stage) {
  const auto warps = static_cast<int>(stage.active.size());
  const int across = std::min(warps, 8);
  const float pitch = ImGui::GetContentRegionAvail().x / static_cast<float>(across);
  const float height = em(1.1F);
  const ImVec2 corner = drawing_area(height * static_cast<float>(ceil_div(warps, across)));
  explain(
      "The block's warps, lane by lane. A thread is active in a stage if it uses global or shared "
      "memory, or takes part in a shuffle.");
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  for (int warp = 0; warp < warps; ++warp) {
    const auto index = static_cast<std::size_t>(warp);
    const int row = warp / across;
    const ImVec2 at{corner.x + (pitch * static_cast<float>(warp % across)),
                    corner.y + (height * static_cast<float>(row))};
    const float lane_width = (pitch - em(0.3F)) / kWarpSize;
    const float gap = lane_width >= 4 ? 1 : 0;
    const WarpKind kind = block.kind_of(stage, index);
    const ImU32 colour = kKindColours.at(static_cast<std::size_t>(kind));
    for (int lane = 0; lane < block.lanes_of(index); ++lane) {
      const bool active = (stage.active[index] >> lane & 1U) != 0;
      const float left = at.x + (lane_width * static_cast<float>(lane));
      draw.AddRectFilled({std::round(left), at.y},
                         {std::round(left + lane_width) - gap, at.y + (0.8F * height)},
                         active ? colour : with_alpha(colour, kind == WarpKind::kIdle ? 90 : 40));
    }
  }
  for (std::size_t kind = 0; kind < kKindColours.size(); ++kind) {
    legend(kKindColours[kind],
           Text("{} {}", block.count(stage, static_cast<WarpKind>(kind)), kWarpKindNames[kind]),
           kind > 0);
  }
  const Text active("{} of {} threads active", stage.active_threads(), block.threads);
  continue_at_right(ImGui::CalcTextSize(active).x);
  coloured(kPlain, active);
}

void draw_block(State& state, const SteppedBlock& stepped) {
  const BlockStages& block = stepped.run;
  const int index = stage_shown(state, block);
  const Stage& stage = block.stages[static_cast<std::size_t>(index)];
  if (stage.barrier_line > 0) {
    code_line(stage.barrier_line, line_of(source_of(state, stepped.pass), stage.barrier_line),
              ImGui::GetContentRegionAvail().x);
    explain("The barrier that ends this stage.");
  } else {
    const FontScope font(Font::kCode);
    paragraph(kQuiet, block.all_stages > 1 ? "to the kernel's end" : "the kernel has no barrier");
  }
  draw_warps(block, stage);
  if (block.arrays.empty()) {
    paragraph(kQuiet, "The threads share no memory: none reads what another has written.");
    return;
  }
  const bool flows =
      std::ranges::any_of(block.stages, [](const Stage& one) { return !one.flows.empty(); });
  if (const auto clicked =
          flows ? draw_flows(block, index, state.view.look.elements) : std::nullopt) {
    state.view.look.stage = *clicked;
  }
  for (const StageArray& array : block.arrays) {
    draw_cells(array, stage, state.view.look.elements, !flows);
  }
}

}  // namespace

void draw_barriers_tab(State& state) {
  heading("ONE BLOCK, BARRIER BY BARRIER, IN THE SIMULATOR");
  draw_pass_choice(state);
  if (!require_trace(state)) return;
  if (state.studied().launch.grid.area() > 1) draw_warp_choice(state, false);
  const std::optional<SteppedBlock>& stepped = state.results.findings.block;
  if (!stepped) {
    paragraph(kQuiet, "Running the block…");
    return;
  }
  draw_stage_choice(state, stepped->run);
  if (!stepped->run.arrays.empty()) draw_element_choice(state, stepped->run);
  draw_block(state, *stepped);
  draw_step_time(state);
}

bool draw_barriers_diagram(State& state) {
  const std::optional<SteppedBlock>& stepped = state.results.findings.block;
  if (!state.studied().teaching() || !stepped) return false;
  heading(Text("ONE BLOCK'S STAGE {} OF {}, IN THE SIMULATOR", stage_shown(state, stepped->run) + 1,
               stepped->run.all_stages));
  draw_block(state, *stepped);
  return true;
}

}  // namespace gridlens::ui
