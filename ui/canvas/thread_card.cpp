// The index arithmetic of the thread under the pointer, with its numbers filled in.
#include <algorithm>

#include "gpu/core/teaching.hpp"
#include "ui/canvas/grid_view.hpp"
#include "ui/panels/panels.hpp"
#include "ui/widgets/widgets.hpp"

namespace gridlens::ui {
namespace {

Text reads_of(const Pass& pass, Index pixel) {
  if (pass.cell > 1) {
    const Index first{pixel.x * pass.cell, pixel.y * pass.cell};
    return Text("cell: x {} to {}, y {} to {} of the input", first.x, first.x + pass.cell - 1,
                first.y, first.y + pass.cell - 1);
  }
  const auto [across, down] = pass.reach;
  return Text("window: x {} to {}, y {} to {}, {} pixels", pixel.x - across, pixel.x + across,
              pixel.y - down, pixel.y + down, grouped(pass.reads_per_thread()));
}

Text halo_of(const Pass& pass) {
  const Launch& launch = pass.launch;
  const Size block = launch.mapping == Mapping::kColumn ? launch.block.transposed() : launch.block;
  const auto [across, down] = pass.reach;
  return Text("halo: the block writes {} and reads {}", by(block),
              by({block.width + (2 * across), block.height + (2 * down)}));
}

}  // namespace

ThreadStory thread_story(const State& state) {
  const GridView grid(state);
  const std::optional<Thread> pointed = grid.pointed_thread();
  if (!pointed || (grid.detail() == Detail::kBlocks && !state.shows(Tab::kWarps))) return {};
  const Thread& thread = *pointed;
  const Pass& pass = grid.pass();
  const Launch& launch = pass.launch;
  const bool turned = launch.mapping == Mapping::kColumn;
  const Index place = turned ? thread.pixel.transposed() : thread.pixel;
  const auto [width, height] = turned ? launch.domain.transposed() : launch.domain;
  const auto [x, y] = thread.pixel;
  const WarpId warp = thread.warp();

  ThreadStory story;
  story.push_back(Text("blockIdx ({}, {})   threadIdx ({}, {})   warp {}, lane {}", thread.block.x,
                       thread.block.y, thread.thread.x, thread.thread.y, warp.warp, thread.lane()));
  story.push_back(Text("the warp is {}: {} of {} lanes pass the bounds check",
                       name_of(kind_of(launch, warp), kWarpKindNames), active_lanes(launch, warp),
                       lanes_of(launch, warp.warp)));
  story.push_back(Text("{} = blockIdx.x * blockDim.x + threadIdx.x = {} * {} + {} = {}",
                       turned ? 'y' : 'x', thread.block.x, launch.block.width, thread.thread.x,
                       place.x));
  story.push_back(Text("{} = blockIdx.y * blockDim.y + threadIdx.y = {} * {} + {} = {}",
                       turned ? 'x' : 'y', thread.block.y, launch.block.height, thread.thread.y,
                       place.y));
  if (!thread.active) {
    story.push_back(x >= width ? Text("x >= width: {} >= {}, so it writes nothing", x, width)
                               : Text("y >= height: {} >= {}, so it writes nothing", y, height));
    return story;
  }
  story.push_back(
      Text("row-major:    y * width + x  = {} * {} + {} = {}", y, width, x, (y * width) + x));
  story.push_back(
      Text("column-major: x * height + y = {} * {} + {} = {}", x, height, y, (x * height) + y));
  if (state.results.shown.own) return story;  // What it reads is its own affair.
  if (pass.reads_per_thread() > 1) story.push_back(reads_of(pass, thread.pixel));
  if (pass.reach != Size{}) story.push_back(halo_of(pass));
  return story;
}

float thread_drawer_height(const State& state) {
  if (!state.shows(Tab::kWarps) || !state.shows_grid() || !state.studied().teaching() ||
      narrow_window()) {
    return 0;
  }
  const Pass& pass = state.studied();
  const float lines =
      6 + (pass.reads_per_thread() > 1 ? 1.F : 0) + (pass.reach != Size{} ? 1.F : 0);
  return em(lines + 1.3F);
}

void draw_thread_drawer(const State& state) {
  const ThreadStory story = thread_story(state);
  if (story.empty()) paragraph(kQuiet, "Point at the picture for a thread's arithmetic.");
  ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, std::floor(em(0.125F))});
  for (const Text& line : story) {
    const FontScope font(Font::kCode);
    elided(line, ImGui::GetContentRegionAvail().x, &line == story.data() ? kHighlight : kPlain);
  }
  ImGui::PopStyleVar();
}

void draw_thread_card(const State& state) {
  const ThreadStory story = thread_story(state);
  const bool in_the_way =
      state.view.look.controls && !state.shows(Tab::kWarps);  // Of a lesson's subject.
  if (story.empty() || thread_drawer_height(state) > 0 || in_the_way) return;
  const FontScope font(Font::kCode);
  const Rect& canvas = state.frame.canvas;
  const float padding = em(0.6F);
  const float wrap = static_cast<float>(canvas.width()) - (4 * padding);
  const auto size_of = [&](const Text& line) {
    const ImVec2 size = ImGui::CalcTextSize(line, nullptr, false, wrap);
    return ImVec2{size.x, std::round(size.y + em(0.25F))};
  };
  ImVec2 size{0, 2 * padding};
  for (const auto& line : story) {
    size = {std::max(size.x, size_of(line).x + (2 * padding)), size.y + size_of(line).y};
  }

  // It keeps to the half of the canvas that the pointer is not in.
  const bool below = ImGui::GetIO().MousePos.y < canvas.centre().y;
  ImVec2 at = to_vec({std::round(canvas.left + padding),
                      std::round(below ? canvas.bottom - padding - size.y
                                       : canvas.top + padding + state.frame.headlines_height)});
  ImDrawList& draw = *ImGui::GetWindowDrawList();
  draw.AddRectFilled(at, {at.x + size.x, at.y + size.y}, with_alpha(kCard, 245), em(0.3F));
  at = {std::round(at.x + padding), std::round(at.y + padding)};
  for (const auto& line : story) {
    draw.AddText(nullptr, 0, at, &line == story.data() ? kHighlight : kPlain, line, nullptr, wrap);
    at.y += size_of(line).y;
  }
}

}  // namespace gridlens::ui
